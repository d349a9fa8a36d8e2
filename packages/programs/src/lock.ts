import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readlink, rm, symlink } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { digString } from '@leafward/model';

export type Release = () => Promise<void>;

/** Whether a living process holds the lock. */
export async function isLocked(lock: string): Promise<boolean> {
  try {
    const socket = connect(await readlink(lock));
    await once(socket, 'connect');
    socket.destroy();
    return true;
  } catch {
    return false;
  }
}

/**
 * Undefined if a living process holds the lock. The lock is a link to a socket that its holder listens on,
 * so it ends with that process however that ends, and a reused process ID cannot keep it alive.
 */
export async function tryLock(lock: string): Promise<Release | undefined> {
  // Not beside the lock: a socket's path may have only about 100 bytes.
  const address = join(tmpdir(), `leafward-${randomBytes(6).toString('hex')}.sock`);
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(address).unref(), 'listening');
  for (;;) {
    try {
      await symlink(address, lock);
      return async () => {
        await rm(lock, { force: true });
        server.close();
      };
    } catch (error) {
      const taken = digString(error, 'code') === 'EEXIST';
      if (!taken || (await isLocked(lock))) {
        server.close();
        if (taken) return undefined;
        throw error;
      }
      await rm(lock, { force: true });
    }
  }
}
