// What bubblewrap is told.
import { UserError } from '@leafward/model';
import type { PulledImage } from '@leafward/xpkg';

export type Mount = Readonly<{
  /** In the sandbox. */
  path: string;
  /** The file or folder of this machine that appears there, read-only. Without it, an empty folder in memory. */
  source?: string;
}>;

/** A container as Kubernetes describes it. What it does not say comes from the image. */
export type Process = Readonly<{
  hostname: string;
  command?: readonly string[];
  args?: readonly string[];
  env?: Readonly<Record<string, string>>;
  workingDir?: string;
  user?: number;
  group?: number;
}>;

/** Crossplane's default for packages. */
const USER = 2000;
const PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom'];
const STREAMS = ['stdin', 'stdout', 'stderr'];

/** A command replaces the image's arguments as well as its entrypoint. */
export function commandLineOf(image: PulledImage, { command, args }: Process): readonly string[] {
  const line = command?.length
    ? [...command, ...(args ?? [])]
    : [...image.entrypoint, ...(args?.length ? args : image.cmd)];
  if (!command?.length && image.entrypoint.length === 0 && (line[0] ?? '-').startsWith('-'))
    throw new UserError('the image has no entrypoint, so there is no program to run');
  return line;
}

/**
 * The options, for `--args`, which keeps the environment out of the machine's list of processes. The mounts'
 * paths must have been resolved in the image, since bubblewrap would follow a link out of it.
 */
export function optionsOf(image: PulledImage, process: Process, mounts: readonly Mount[]): string {
  const { hostname, user = USER, group = USER, workingDir = image.workingDir } = process;
  const ofImage = Object.fromEntries(image.env.map((pair) => pair.split(/=(.*)/s).slice(0, 2)));
  const env: Record<string, string> = { PATH, HOME: '/tmp', HOSTNAME: hostname, ...ofImage, ...process.env };
  const options = [
    ['--unshare-all', '--unshare-user', '--die-with-parent', '--as-pid-1', '--cap-drop', 'ALL'],
    ['--uid', String(user), '--gid', String(group), '--hostname', hostname],
    ['--ro-bind', image.root, '/'],
    ['--proc', '/proc'],
    // Not `--dev`, which nests a second user namespace, from which the network could not be joined.
    ['--tmpfs', '/dev', '--dir', '/dev/shm', '--symlink', '/proc/self/fd', '/dev/fd'],
    ...DEVICES.map((name) => ['--dev-bind', `/dev/${name}`, `/dev/${name}`]),
    ...STREAMS.map((name, index) => ['--symlink', `/proc/self/fd/${index}`, `/dev/${name}`]),
    ...mounts.map(({ path, source }) => (source ? ['--ro-bind', source, path] : ['--tmpfs', path])),
    ...Object.entries(env).map(([name, value = '']) => ['--setenv', name, value]),
    ['--chdir', workingDir],
  ].flat();
  // A zero byte ends an option, so whoever could write one could add options.
  if (options.some((option) => option.includes('\0')))
    throw new UserError('a variable, a path or a name of the container has a zero byte');
  return options.map((option) => `${option}\0`).join('');
}
