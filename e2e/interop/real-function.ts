import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { Daemon, freePort } from '@leafward/local';
import { peer, requirePrivateNetwork, variableOf } from './peers.ts';

/** A real function, such as `function-sequencer`, on loopback. Without `tlsDir` it speaks plain text. */
export async function startFunction(name: string, logDir: string, tlsDir?: string) {
  requirePrivateNetwork();
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const daemon = new Daemon({
    command: peer(variableOf(name)),
    args: ['--address', address, ...(tlsDir ? ['--tls-certs-dir', tlsDir] : ['--insecure'])],
    logFile: join(logDir, `${name}.log`),
  });
  await daemon.ready(() => {
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').finally(() => socket.destroy());
  });
  return { address, stop: () => daemon.stop('SIGKILL') };
}
