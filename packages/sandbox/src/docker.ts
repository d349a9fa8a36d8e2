// Runs a function through Docker, on machines that cannot make a sandbox.
import { randomUUID } from 'node:crypto';
import { messageOf, UserError } from '@leafward/model';
import { freePort } from '@leafward/programs';
import { execa } from 'execa';
import { FUNCTION_ARGS, FUNCTION_PORT, type FunctionImage, type RunningFunction } from './function-image.ts';

const PULL = { Always: 'always', IfNotPresent: 'missing', Never: 'never' };

/** Docker pulls the image itself, with its own logins. */
export async function runInDocker(
  docker: string,
  { image, env, policy }: FunctionImage,
  onProgress: (message: string) => void,
): Promise<RunningFunction> {
  const [name, port] = [`leafward-${randomUUID()}`, await freePort()];
  const flags = [
    ...['--rm', '--name', name, '--pull', PULL[policy], '--publish', `127.0.0.1:${port}:${FUNCTION_PORT}`],
    ...['--cap-drop', 'ALL', '--security-opt', 'no-new-privileges'],
    ...Object.entries(env).flatMap(([key, value]) => ['--env', `${key}=${value}`]),
  ];
  // The image's name has passed `parseReference`, so it cannot be taken for a flag.
  const creating = execa(docker, ['create', ...flags, image, ...FUNCTION_ARGS], { stdin: 'ignore' });
  void (async () => {
    for await (const line of creating.iterable({ from: 'stderr' })) onProgress(line);
  })().catch(() => {});
  await creating.catch((cause) => {
    throw new UserError(`Docker cannot run it: ${lastLineOf(cause.stderr) || messageOf(cause.cause)}`);
  });
  // Attached, Docker passes on the signal that this process's end sends it, and the container goes too.
  const running = execa(docker, ['start', '--attach', name], { stdin: 'ignore', all: true, reject: false });
  return {
    port,
    ended: running.then(({ exitCode, all }) => `exit code ${exitCode}: ${lastLineOf(all) || 'no output'}`),
    async stop() {
      await execa(docker, ['rm', '--force', name], { reject: false });
      running.kill();
      await running;
    },
  };
}

const lastLineOf = (text: unknown) =>
  String(text ?? '')
    .trim()
    .split('\n')
    .findLast((line) => line && !line.startsWith('Run ') && !line.startsWith('See '));
