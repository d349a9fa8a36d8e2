import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { execa } from 'execa';
import { EnvHttpProxyAgent, fetch } from 'undici';

export type Download = Readonly<{
  version: string;
  url: string;
  /** A bare SHA-256, or lines of `sha256sum`. */
  checksumUrl: string;
  /** The program's path inside the download, if that is an archive. */
  member?: string;
}>;

async function get(url: string): Promise<Buffer> {
  const response = await fetch(url, { dispatcher: new EnvHttpProxyAgent() });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

export async function downloadRelease({ url, checksumUrl, member }: Download, target: string): Promise<void> {
  const [content, checksums] = await Promise.all([get(url), get(checksumUrl)]);
  const [published] =
    String(checksums)
      .split('\n')
      .map((line) => line.trim().split(/\s+\*?/))
      .find(([sum, file = basename(url)]) => sum && file === basename(url)) ?? [];
  if (createHash('sha256').update(content).digest('hex') !== published) {
    throw new Error(`${url} does not match its published checksum`);
  }
  await mkdir(dirname(target), { recursive: true });
  if (!member) return writeFile(target, content, { mode: 0o755 });
  const depth = `--strip-components=${member.split('/').length - 1}`;
  await execa('tar', ['-xzf', '-', '-C', dirname(target), depth, member], { input: content });
}
