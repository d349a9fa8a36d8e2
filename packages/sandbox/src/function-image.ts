import type { PackageRunner } from '@leafward/functions';
import { UserError } from '@leafward/model';
import type { PullOptions } from '@leafward/xpkg';
import { parseReference } from '@leafward/xpkg/reference';

export const FUNCTION_PORT = 9443;
/** Every function takes this, by Crossplane's specification. Only this machine's loopback leads to it. */
export const FUNCTION_ARGS = ['--insecure'];

export type Packaged = Parameters<PackageRunner['serve']>[0];

export type FunctionImage = Readonly<{
  image: string;
  env: Readonly<Record<string, string>>;
  policy: PullOptions['policy'];
}>;

export type RunningFunction = Readonly<{
  /** On this machine's loopback. */
  port: number;
  /** How it ended, with the last thing that it printed. */
  ended: Promise<string>;
  stop(): Promise<void>;
}>;

const PREFIX = 'render.crossplane.io/runtime-docker-';
const POLICIES = ['Always', 'IfNotPresent', 'Never'] as const;

/** What to run for a Function's package, with the annotations that `crossplane render` knows. */
export function functionImageOf({ annotations = {}, ...installed }: Packaged): FunctionImage {
  const setting = (key: string) => annotations[PREFIX + key];
  const [image, pairs] = [setting('image') ?? installed.package, setting('env')];
  const asked = setting('pull-policy') ?? installed.pullPolicy ?? 'IfNotPresent';
  if (!parseReference(image))
    throw new UserError(`${JSON.stringify(image)} is not of the form HOST/REPOSITORY:TAG`);
  const policy = POLICIES.find((it) => it === asked);
  if (!policy) throw new UserError(`its pull policy must be one of ${POLICIES.join(', ')}`);
  const env = (pairs ? pairs.split(',') : []).map((pair) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) throw new UserError(`${PREFIX}env must be of the form NAME=value,NAME=value`);
    return [key, value];
  });
  return { image, policy, env: Object.fromEntries(env) };
}
