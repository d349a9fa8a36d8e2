import { connect } from 'node:http2';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '@leafward/model';
import { dockerLogins, pullImage, withRegistries } from '@leafward/xpkg';
import which from 'which';
import { runInDocker } from './docker.ts';
import { FUNCTION_ARGS, FUNCTION_PORT, type FunctionImage, type RunningFunction } from './function-image.ts';
import { Sandbox } from './sandbox.ts';
import { findTools, type Tools } from './tools.ts';

const START_TIMEOUT_MS = 60_000;
const GREETING_TIMEOUT_MS = 1_000;

type Report = (message: string) => void;
export type Start = (wanted: FunctionImage) => Promise<RunningFunction>;

/** A forwarded port accepts connections at once, so only the greeting of a gRPC server shows that one is there. */
function greets(port: number): Promise<boolean> {
  const session = connect(`http://127.0.0.1:${port}`);
  session.setTimeout(GREETING_TIMEOUT_MS);
  return new Promise<boolean>((resolve) => {
    session.on('remoteSettings', () => resolve(true));
    for (const event of ['error', 'close', 'timeout']) session.on(event, () => resolve(false));
  }).finally(() => session.destroy());
}

export async function untilServing({ port, ended }: RunningFunction): Promise<void> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await greets(port))) {
    const outcome = await Promise.race([ended, sleep(25)]);
    if (outcome) throw new UserError(`it stopped while starting (${outcome})`);
    if (Date.now() > deadline)
      throw new UserError(`it did not serve port ${FUNCTION_PORT} within ${START_TIMEOUT_MS / 1000} s`);
  }
}

async function runInSandbox(
  tools: Tools,
  { image, env, policy }: FunctionImage,
  onProgress: Report,
): Promise<RunningFunction> {
  const options = { logins: dockerLogins(), policy, onProgress };
  const pulled = await withRegistries((registries) => pullImage(registries, image, options));
  const sandbox = await Sandbox.start(tools, pulled, { hostname: 'function', args: FUNCTION_ARGS, env });
  const port = await sandbox.forward(FUNCTION_PORT).catch(async (error) => {
    await sandbox.stop();
    throw error;
  });
  return { port, ended: sandbox.ended, stop: () => sandbox.stop() };
}

/** A sandbox if this machine can make one, and else Docker. */
export async function chooseStart(onProgress: Report): Promise<Start> {
  try {
    const tools = await findTools({ onInstall: onProgress });
    return (wanted) => runInSandbox(tools, wanted, onProgress);
  } catch (cause) {
    const docker = await which('docker', { nothrow: true });
    if (!docker) throw new UserError(`Docker is not on the PATH, and ${messageOf(cause)}`, { cause });
    onProgress(`using Docker, since ${messageOf(cause)}`);
    return (wanted) => runInDocker(docker, wanted, onProgress);
  }
}
