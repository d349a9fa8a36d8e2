import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram } from './programs.ts';

const SCRIPT = '#!/bin/sh\necho hello\n';
const sha256 = (content) => createHash('sha256').update(content).digest('hex');
const tool = { name: 'tool', conda: 'tool=1' };

function machine(programs = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'leafward-programs-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  mkdirSync(join(dir, 'bin'));
  for (const [name, text] of Object.entries(programs))
    writeFileSync(join(dir, 'bin', name), text, { mode: 0o755 });
  return { dir, env: { PATH: join(dir, 'bin'), LEAFWARD_CACHE_DIR: join(dir, 'cache') } };
}

async function release(file, content, checksums, member) {
  const server = createServer(({ url }, response) => response.end(url === '/sums' ? checksums : content));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const base = `http://127.0.0.1:${server.address().port}`;
  return { ...tool, release: { version: '1', url: `${base}/${file}`, checksumUrl: `${base}/sums`, member } };
}

test('PATH comes first', async () => {
  const { dir, env } = machine({ tool: SCRIPT, micromamba: '#!/bin/sh\nexit 1' });
  expect(await findProgram(tool, { env })).toBe(join(dir, 'bin/tool'));
});

test('those who want a program at once share one install', async () => {
  const { env } = machine({ conda: '#!/bin/sh\nmkdir -p "$5/bin" && echo "$9" >> "$5/bin/tool"' });
  const [first, second] = await Promise.all([findProgram(tool, { env }), findProgram(tool, { env })]);
  expect([second, readFileSync(first, 'utf8')]).toEqual([first, 'tool=1\n']);
});

test('a failed install says why, and is not taken for a finished one', async () => {
  const { env } = machine({ mamba: '#!/bin/sh\nmkdir -p "$5/bin"; echo "no network" >&2; exit 1' });
  for (const _ of ['first', 'again']) {
    await expect(findProgram(tool, { env })).rejects.toThrow(
      'from conda-forge failed (no network); put it on PATH',
    );
  }
});

test('a program that cannot be had gets one line', async () => {
  await expect(findProgram(tool, machine())).rejects.toThrow(
    /^tool was not found; put it on PATH \(conda-forge has it as tool=1\)$/,
  );
});

test('with no conda client, the release is downloaded', async () => {
  const program = await release('tool', SCRIPT, sha256(SCRIPT));
  expect(String(execFileSync(await findProgram(program, machine())))).toBe('hello\n');
});

test('a release may be an archive, among others in a list of checksums', async () => {
  const archive = execFileSync('tar', ['-czf', '-', 'bin/tool'], { cwd: machine({ tool: SCRIPT }).dir });
  const checksums = `${sha256('')}  other.tar.gz\n${sha256(archive)}  tool.tar.gz\n`;
  const program = await release('tool.tar.gz', archive, checksums, 'bin/tool');
  expect(String(execFileSync(await findProgram(program, machine())))).toBe('hello\n');
});

test('a download that fails its checksum is refused', async () => {
  const program = await release('tool', SCRIPT, sha256('something else'));
  await expect(findProgram(program, machine())).rejects.toThrow('does not match its published checksum');
});
