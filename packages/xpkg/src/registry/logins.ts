// Logins for registries, from pull secrets or from `docker login`. No error here quotes what it read.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { digRecord, digString, type Manifest } from '@leafward/model';
import { PackageError } from '../errors.ts';
import { isDockerHub, type Repository } from '../reference.ts';

export type Login =
  | Readonly<{ type: 'password'; username: string; password: string }>
  /** An OAuth refresh token, as `az acr login` stores. */
  | Readonly<{ type: 'identityToken'; token: string }>
  /** Sent to the registry as it is. */
  | Readonly<{ type: 'registryToken'; token: string }>;

export type Logins = Readonly<{
  /** In the order in which to try them. It is asked only when a registry wants a login. */
  for(repository: Repository): readonly Login[];
  /** What to do about a refusal: `run docker login HOST`. */
  advice(host: string): string;
}>;

/** The parser's own message would quote the text. */
function parseSecretJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new PackageError('BadLogin', `${what} is not JSON`);
  }
}

const decode = (base64: string) => Buffer.from(base64, 'base64').toString();

function loginsOfEntry(entry: unknown): Login[] {
  const [identity, token, auth] = ['identitytoken', 'registrytoken', 'auth'].map((it) =>
    digString(entry, it),
  );
  if (identity) return [{ type: 'identityToken', token: identity }];
  if (token) return [{ type: 'registryToken', token }];
  const [username, password] = auth
    ? decode(auth).split(/:(.*)/s)
    : [digString(entry, 'username'), digString(entry, 'password')];
  return username || password
    ? [{ type: 'password', username: username ?? '', password: password ?? '' }]
    : [];
}

/** A key of `auths` without its scheme, and without the version of the API that Docker adds. */
const normalized = (key: string) =>
  key
    .replace(/^https?:\/\//, '')
    .replace(/^([^/]+)\/v[12](\/|$)/, '$1/')
    .replace(/\/$/, '');

/** As the kubelet matches: `*` stands for part of one label of the host, and a path is a prefix. */
function covers(key: string, { host, repository }: Repository): boolean {
  const [pattern = '', path = ''] = key.split(/\/(.*)/);
  const glob = pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '[^.:]*');
  const isHost = new RegExp(`^${glob}$`).test(host) || (isDockerHub(pattern) && isDockerHub(host));
  return isHost && repository.startsWith(path);
}

/** The most specific first. */
const loginsAmong = (entries: readonly [string, unknown][], repository: Repository): Login[] =>
  entries
    .map(([key, entry]) => ({ key: normalized(key), entry }))
    .filter(({ key }) => covers(key, repository))
    .sort((a, b) => Number(a.key < b.key) - Number(a.key > b.key))
    .flatMap(({ entry }) => loginsOfEntry(entry));

function entriesOfSecret(secret: Manifest): [string, unknown][] {
  const read = (key: string) => {
    const data = digString(secret, 'data', key);
    return data && parseSecretJson(decode(data), `${key} of the Secret ${secret.metadata.name}`);
  };
  return Object.entries(digRecord(read('.dockerconfigjson'), 'auths') ?? digRecord(read('.dockercfg')) ?? {});
}

/** From Secrets of the types `kubernetes.io/dockerconfigjson` and `kubernetes.io/dockercfg`. */
export const pullSecretLogins = (secrets: readonly Manifest[]): Logins => ({
  for: (repository) => loginsAmong(secrets.flatMap(entriesOfSecret), repository),
  advice: (host) => `give it a pull secret for ${host}`,
});

function askHelper(helper: string, server: string): Login[] {
  const program = `docker-credential-${helper}`;
  let output: string;
  try {
    output = execFileSync(program, ['get'], { input: server, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    if (digString(error, 'stdout')?.includes('credentials not found')) return [];
    const cause = digString(error, 'code') === 'ENOENT' ? 'is not on the PATH' : `has failed for ${server}`;
    throw new PackageError('BadLogin', `${program}, which Docker's config.json names, ${cause}`);
  }
  const answer = parseSecretJson(output, `the answer of ${program}`);
  const [username, secret] = [digString(answer, 'Username'), digString(answer, 'Secret')];
  return loginsOfEntry(username === '<token>' ? { identitytoken: secret } : { username, password: secret });
}

/** Those of `docker login`, with its credential helpers. */
export const dockerLogins = (env: NodeJS.ProcessEnv = process.env): Logins => ({
  for(repository) {
    const file = join(env.DOCKER_CONFIG || join(homedir(), '.docker'), 'config.json');
    if (!existsSync(file)) return [];
    const config = parseSecretJson(readFileSync(file, 'utf8'), file);
    const entries = Object.entries(digRecord(config, 'auths') ?? {});
    const stored = loginsAmong(entries, repository);
    if (stored.length > 0) return stored;
    const server = isDockerHub(repository.host) ? 'https://index.docker.io/v1/' : repository.host;
    const isKnown = entries.some(([key]) => covers(normalized(key), repository));
    const helper = digString(config, 'credHelpers', server) ?? (isKnown && digString(config, 'credsStore'));
    return helper ? askHelper(helper, server) : [];
  },
  advice: (host) => `run docker login ${host}`,
});
