import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { type Browser, chromium } from 'playwright-core';
import type { Cluster } from './cluster.ts';
import type { Rig } from './rig.ts';

const onPath = (name: string) =>
  (process.env.PATH ?? '')
    .split(':')
    .map((folder) => join(folder, name))
    .find(existsSync);

/** It needs too many libraries to be merely unpacked, as other Debian programs are. */
async function findChromium(): Promise<string> {
  const found = process.env.CHROMIUM || onPath('chromium') || onPath('google-chrome');
  if (found) return found;
  if (process.getuid?.() !== 0 || !onPath('apt-get'))
    throw new Error('the tests of the web view need Chromium: install it, or put its path in CHROMIUM');
  console.error('installing chromium from Debian');
  const apt = (...args: string[]) =>
    execa('apt-get', ['-o', 'DPkg::Lock::Timeout=120', ...args], {
      env: { DEBIAN_FRONTEND: 'noninteractive' },
    });
  await apt('update');
  await apt('install', '--yes', '--no-install-recommends', 'chromium');
  return '/usr/bin/chromium';
}

/** A browser that can reach nothing but loopback. */
export const launchBrowser = async (): Promise<Browser> =>
  chromium.launch({
    executablePath: await findChromium(),
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });

/** Runs the real `leafward ui` as that user until the test ends, and gives the address that it printed. */
export async function startPage(rig: Pick<Rig, 'defer'>, user: Cluster, args: readonly string[] = []) {
  const child = user.leafward(['ui', ...args]);
  rig.defer(() => child.kill('SIGKILL') && child);
  for await (const url of createInterface(child.stdout as NodeJS.ReadableStream))
    return { url, process: child };
  throw new Error(`leafward ui ended: ${(await child).stderr}`);
}
