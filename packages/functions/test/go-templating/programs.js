import fc from 'fast-check';
import { joined, mostly, pick, row, words } from './calls.js';

// Templates that use each construct of the language, and soups of its tokens, most of which do not parse.

const space = pick('', '', ' ', '\n  ', ' \t\r\n', '\u00a0');
const action = (...inside) =>
  row(space, pick('{{ ', '{{', '{{- ', '{{-\n'), ...inside, pick(' }}', '}}', ' -}}', '  -}}'), space);

const operand =
  words(String.raw`. ¦ . ¦ $a ¦ $a ¦ $b ¦ $s.name ¦ $s.count ¦ $s.zero ¦ $s.blank ¦ $s.zones ¦ $s.mixed ¦ $s.none ¦ $s.nested ¦ $s.nested.deep.gone ¦
  $s.missing ¦ $s.missing.deeper ¦ $s.nothing ¦ $s.tags.é ¦ $s.off ¦ 2 ¦ 0 ¦ -1.5 ¦ 'a' ¦ 0x1F ¦ 1_0 ¦ "q\t}}" ¦ true ¦ (split "," "x").missing ¦ ($s.nothing).a`);
const risky = words(
  '.a ¦ .on ¦ $a.size ¦ $b.a.b ¦ $s.nothing.a ¦ $s.name.a ¦ nil ¦ $c ¦ (index $s "missing").a ¦ $s.constructor ¦ $s.zones.length',
);

const { nodes } = fc.letrec((tie) => {
  const limit = { maxDepth: 3, depthIdentifier: 'template' };
  const variable = pick('$a', '$a', '$b', '$c');
  const declaration = mostly(pick(''), row(variable, pick(' := ', ':=', ' = ')), 3);
  const otherwise = (kind) =>
    fc.oneof(
      pick(''),
      row(action('else'), tie('nodes')),
      row(action(`else ${kind} `, tie('pipeline')), tie('nodes')),
    );
  return {
    term: fc.oneof(
      limit,
      mostly(operand, risky, 10),
      mostly(operand, risky, 10),
      row('(', tie('pipeline'), ')'),
    ),
    pipeline: fc.oneof(
      limit,
      tie('term'),
      tie('term'),
      row(words('and ¦ or ¦ list ¦ print ¦ default'), ' ', tie('term'), ' ', tie('term')),
      row(
        tie('term'),
        pick(' | ', '|'),
        words(
          'not ¦ typeOf ¦ or 0 ¦ and 1 ¦ print ¦ default "d" ¦ toJson ¦ include "named" ¦ kindOf | upper',
        ),
      ),
    ),
    loopBody: joined(
      fc.oneof(
        tie('node'),
        row(action('if ', tie('term')), action(pick('break', 'continue')), action('end')),
      ),
      3,
    ),
    node: fc.oneof(
      limit,
      action(tie('term')),
      pick('text', ' - ', '}}', '{', '{{/* a\n}} */}}', ' {{- /* b */ -}} '),
      action(declaration, tie('pipeline')),
      ...['if', 'with'].map((kind) =>
        row(action(`${kind} `, declaration, tie('pipeline')), tie('nodes'), otherwise(kind), action('end')),
      ),
      row(
        action(
          'range ',
          pick('', '', '$a := ', '$c, $b := ', '$a, $b = ', '$b = '),
          mostly(
            words('$s.zones ¦ $s.mixed ¦ $s.nested ¦ $s.none ¦ $s.count ¦ 2 ¦ $s.missing'),
            tie('pipeline'),
            4,
          ),
        ),
        tie('loopBody'),
        fc.oneof(pick(''), row(action('else'), mostly(tie('nodes'), tie('loopBody'), 4))),
        action('end'),
      ),
      action('template "named"', fc.oneof(pick(''), row(' ', tie('pipeline')))),
      row(action('block "inner" ', tie('term')), pick('', '[{{ . }}]'), action('end')),
    ),
    nodes: joined(tie('node'), 3),
  };
});

const program = fc.record({
  text: row('{{ $a := 1 }}{{ $b := $s.other }}{{ with $s.nested }}', nodes, nodes, '{{ end }}{{ $a }}'),
  definitions: pick('{{ define "named" -}} <{{ . }}|{{ $ }}> {{- end }}'),
  options: pick(undefined, undefined, undefined, ['missingkey=zero'], ['missingkey=error']),
});

const token = fc.oneof(
  words(String.raw`. ¦ .a ¦ $ ¦ $s ¦ $x ¦ := ¦ = ¦ , ¦ | ¦ ( ¦ ) ¦ - ¦ + ¦ 1 ¦ 0 ¦ 08 ¦ 1e2 ¦ .5 ¦ 5. ¦ 0x ¦ 0b1 ¦ 0o7 ¦ -0x1e ¦ 0x1p2 ¦ _ ¦ e ¦ "a" ¦ " ¦ "\400" ¦ "\101\u00e9" ¦ "\'" ¦ '\'' ¦ 'é' ¦ '\xff' ¦ 'ab' ¦ '' ¦
    print ¦ list ¦ nil ¦ true ¦ if ¦ else ¦ end ¦ range ¦ with ¦ define ¦ template ¦ block ¦ break ¦ /* ¦ */ ¦ }} ¦ {{ ¦ -}} ¦ {{- ¦ é ¦ # ¦ : ¦ 1i ¦ 9223372036854775807`),
  pick(' ', ' ', ' ', '\n', '`a\r\n\\`', '}}x{{'),
);
export const soup = row(
  '{{',
  pick('', ' ', '- ', 'print ', 'list ', 'if ', 'range '),
  joined(token, 5),
  pick('}}', ' }}', ' -}}', '}}y{{end}}'),
);

const output = (open, close) =>
  `apiVersion: example.org/v1\nkind: XDatabase\nstatus:\n  a: "{{ x }}"\n  b: ${open}- /* c */ -${close} ${open} (index (list 1) 0)${close}`;
const WHOLE = [
  ...[
    ['[[', ']]'],
    ['<%', '%>'],
    ['«', '»'],
    ['((', '))'],
    ['@', '@'],
  ].map(([left, right]) => ({ template: output(left, right), delims: { left, right } })),
  { template: output('[[', '}}'), delims: { left: '[[', right: '' } },
  { template: output('[[', ']]'), delims: { left: '[[' } },
  { text: 'a', options: ['missingkey=other'] },
  { text: '{{ $s.a }}', options: ['missingkey=error', 'missingkey=default'] },
  {
    text: '{{ template "a" }}',
    definitions: '{{ define "a" }} {{ end }}{{ define "a" }}second{{ end }}{{ define "a" }}{{ end }}',
  },
  {
    text: '{{ template "a" }}',
    definitions: '{{ define "a" }}first{{ end }}{{ define "a" }}second{{ end }}',
  },
  {
    text: '{{ include "down" 900 }}',
    definitions:
      '{{ define "down" }}{{ if . }}{{ include "down" (sub . 1) }}{{ else }}bottom{{ end }}{{ end }}',
  },
  { text: '{{ include "up" 0 }}', definitions: '{{ define "up" }}{{ include "up" . }}{{ end }}' },
  {
    text: '{{ omit . "meta" "input" | toJson }} {{ .meta.capabilities }} {{ len .meta.tag }} {{ .input.source }}',
  },
  {
    text: '{{ $_ := set $s "name" "changed" }}{{ (getCompositeResource .).spec.name }}{{ $_ = set (getCompositeResource .).spec "name" "copy" }}{{ $s.name }}',
  },
  { text: '{{ env "HOME" }}' },
  { text: '{{ if false }}{{ unknown }}{{ end }}' },
  { text: '{{ if false }}{{ upper }}{{ template "missing" }}{{ end }}' },
];

export const generatePrograms = (count, seed) => [
  ...WHOLE,
  ...fc.sample(program, { numRuns: count, seed, unbiased: true }),
  ...fc.sample(soup, { numRuns: count, seed, unbiased: true }).map((text) => ({ text })),
];
