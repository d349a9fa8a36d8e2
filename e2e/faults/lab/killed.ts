import { join } from 'node:path';
import { ApiProxy } from './proxy.ts';

/**
 * Runs a command, and kills it when it sends the request, which the API server then never gets. That is a pattern for
 * `METHOD URL`, or the number of a write. Gives false if the command ended without sending it.
 */
export async function killedAt(rig, args, request: RegExp | number): Promise<boolean> {
  const proxy = new ApiProxy();
  rig.defer(() => proxy.close());
  const admin = { user: 'admin', groups: ['system:masters'] };
  const server = await proxy.start(rig.state, admin);
  const kubeconfig = await rig.state.writeKubeconfig(join(await rig.tempDir(), 'config'), admin, server);
  const command = rig.leafward(`${args} --kubeconfig ${kubeconfig}`);
  let writes = 0;
  const isFatal = ({ method, url }) =>
    typeof request === 'number' ? method !== 'GET' && ++writes >= request : request.test(`${method} ${url}`);
  proxy.intercept = (it, forward) => (isFatal(it) ? new Promise(() => command.kill('SIGKILL')) : forward(it));
  return (await command).signal === 'SIGKILL';
}

/** The writes of a command at which a test kills it: `sample`, or with LEAFWARD_EVERY_KILL all up to `last`. */
export const killPoints = (sample: readonly number[], last: number): readonly number[] =>
  process.env.LEAFWARD_EVERY_KILL ? Array.from({ length: last }, (_, index) => index + 1) : sample;
