import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Browser, chromium, type LaunchOptions } from 'playwright-core';
import type { Cluster } from './cluster.ts';
import { onPath, unpackDebian } from './debian.ts';
import type { Rig } from './rig.ts';

/** The machine's own, or else Debian's, told where its libraries and fonts were unpacked. */
export async function findChromium(): Promise<LaunchOptions> {
  const found = process.env.CHROMIUM || onPath('chromium') || onPath('google-chrome');
  if (found) return { executablePath: found };
  const root = await unpackDebian('chromium', { dependencies: true }).catch((cause) => {
    throw new Error('the tests of the web view need Chromium: install it, or put its path in CHROMIUM', {
      cause,
    });
  });
  const libraries = (await readdir(root, { recursive: true })).filter((file) => /\.so(\.\d+)?$/.test(file));
  const fonts = join(root, 'etc/fonts');
  return {
    executablePath: join(root, 'usr/lib/chromium/chromium'),
    env: {
      ...process.env,
      LD_LIBRARY_PATH: [...new Set(libraries.map((file) => join(root, dirname(file))))].join(':'),
      ...(existsSync(fonts) && { FONTCONFIG_PATH: fonts }),
      // Fontconfig looks for the user's own fonts beneath this.
      XDG_DATA_HOME: join(root, 'usr/share'),
    },
  };
}

/** A browser that can reach nothing but loopback. */
export const launchBrowser = async (): Promise<Browser> =>
  chromium.launch({
    ...(await findChromium()),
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
