import { execFileSync } from 'node:child_process';
import { Catalog } from '@leafward/inspect/catalog';
import { spellFor } from '@leafward/inspect/spell';
import { expect, test } from 'vitest';
import { showWhy } from './findings.ts';
import { showDot, showMermaid, showOutline } from './outline.ts';

// RBAC names, composition resource names and providers' messages can hold nearly anything.
const ODD = "a\"];b\\ <i>&lt;#1; `x` $(y) 'z'";
const CONTROLS = 'a\u001b[2J\rb\u202ec\nd';

const object = (name) => ({ apiVersion: 'v1', kind: 'Role', name });
const outline = (name) => ({
  root: {
    key: 'k',
    object: object(name),
    resource: name,
    state: 'Failing',
    message: name,
    holds: [],
    children: [],
  },
  edges: [],
});
const spell = spellFor(new Catalog([]), { context: 'my context' });

test('a name stays inside its DOT label', () => {
  const label = String.raw`a\"];b\\ <i>&amp;lt;#1; ${'`x`'} $(y) 'z'`;
  expect(showDot(outline(ODD))[2]).toBe(String.raw`  n0 [label="${label}\nRole ${label}\nfailing"];`);
});

test('a name stays inside its Mermaid label, and can be read back', () => {
  const [, label] = /^ {2}n0\["((?:[\w ./-]|#\d+;)*)<br>[^"]*"\]$/.exec(showMermaid(outline(ODD))[1]);
  expect(label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code))).toBe(ODD);
});

test('a suggested command gives a shell the same words', () => {
  const command = spell({
    program: 'kubectl',
    verb: 'patch',
    object: object(ODD),
    args: ['-p', '{"a":["*"]}'],
  });
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${command}`], { encoding: 'utf8' });
  expect(words.trimEnd().split('\n')).toEqual([
    'kubectl',
    'patch',
    `role/${ODD}`,
    '-p',
    '{"a":["*"]}',
    '--context',
    'my context',
  ]);
});

test('no control character reaches the terminal', () => {
  const remedies = [
    { purpose: CONTROLS, program: 'kubectl', verb: 'get', object: object(CONTROLS), args: [] },
  ];
  const finding = {
    object: object(CONTROLS),
    resource: CONTROLS,
    reason: 'Error',
    message: CONTROLS,
    remedies,
    causes: [],
  };
  const lines = [
    ...showWhy(finding, spell),
    ...[showOutline, showDot, showMermaid].flatMap((show) => show(outline(CONTROLS))),
  ];
  expect(lines.filter((line) => /[\p{Cc}\p{Bidi_Control}]/u.test(line))).toEqual([]);
});
