// The pull side of the OCI distribution API, with the logins of `docker login`.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { dispatcherFor } from '@leafward/core';
import { digRecord, digString, UserError } from '@leafward/model';
import { request } from 'undici';
import { type Blobs, MAX_FILE_BYTES, tooLarge } from './image.ts';
import type { Reference } from './reference.ts';

const ACCEPT = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(',');
const SILENCE_MS = 30_000;
const MAX_REDIRECTS = 5;

const isDockerHub = (host: string) => /^(index\.)?docker\.io$/.test(host);
const isLoopback = (host: string) => /^(localhost|127(\.\d+){3})(:\d+)?$/.test(host);

/** The value of an Authorization header, if the user has logged in to this registry. */
function loginFor(host: string): string | undefined {
  const file = join(process.env.DOCKER_CONFIG || join(homedir(), '.docker'), 'config.json');
  if (!existsSync(file)) return undefined;
  const config = parseSecretJson(readFileSync(file), file);
  const server = isDockerHub(host) ? 'https://index.docker.io/v1/' : host;
  const entry = digRecord(config, 'auths', server) ?? digRecord(config, 'auths', `https://${host}`);
  const stored = digString(entry, 'auth');
  if (stored) return `Basic ${stored}`;
  const helper = digString(config, 'credHelpers', server) ?? (entry && digString(config, 'credsStore'));
  if (!helper) return undefined;
  const program = `docker-credential-${helper}`;
  const login = parseSecretJson(
    execFileSync(program, ['get'], { input: server }),
    `the answer of ${program}`,
  );
  return `Basic ${Buffer.from(`${digString(login, 'Username')}:${digString(login, 'Secret')}`).toString('base64')}`;
}

/** The parser's own message would quote the text. */
function parseSecretJson(bytes: Buffer, what: string): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new UserError(`${what} is not JSON`);
  }
}

type Answer = Readonly<{ status: number; challenge: string; body: Buffer }>;

/** Blobs are often served by another host, which must not get the login. */
async function get(url: URL, authorization: string | undefined, redirects = 0): Promise<Answer> {
  if (url.protocol !== 'https:' && !isLoopback(url.host))
    throw new UserError(`${url.origin} does not use TLS`);
  const dispatcher = dispatcherFor(url, { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  try {
    const { statusCode, headers, body } = await request(url, {
      dispatcher,
      headers: { accept: ACCEPT, authorization },
    });
    if (statusCode >= 300 && statusCode < 400 && headers.location && redirects < MAX_REDIRECTS) {
      await body.dump();
      const next = new URL(String(headers.location), url);
      return await get(next, next.origin === url.origin ? authorization : undefined, redirects + 1);
    }
    const chunks: Buffer[] = [];
    let length = 0;
    for await (const chunk of body) {
      length += chunk.length;
      if (length > MAX_FILE_BYTES) throw tooLarge(url.pathname);
      chunks.push(chunk);
    }
    return {
      status: statusCode,
      challenge: String(headers['www-authenticate']),
      body: Buffer.concat(chunks),
    };
  } finally {
    await dispatcher.destroy();
  }
}

async function answerChallenge(
  challenge: string,
  { host, repository }: Reference,
): Promise<string | undefined> {
  const parameter = (name: string) => new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1];
  const [realm, service] = [parameter('realm'), parameter('service')];
  if (!/^bearer /i.test(challenge) || !realm) return loginFor(host);
  const url = new URL(realm);
  if (service) url.searchParams.set('service', service);
  url.searchParams.set('scope', `repository:${repository}:pull`);
  const { status, body } = await get(url, loginFor(host));
  const answer = status === 200 ? parseSecretJson(body, `the answer of ${url.origin}`) : undefined;
  const token = digString(answer, 'token') ?? digString(answer, 'access_token');
  return token && `Bearer ${token}`;
}

export function registryBlobs(reference: Reference): Blobs {
  const { host, repository } = reference;
  const origin = isLoopback(host)
    ? `http://${host}`
    : `https://${isDockerHub(host) ? 'registry-1.docker.io' : host}`;
  let authorization: string | undefined;
  return async (name, type) => {
    const url = new URL(`/v2/${repository}/${type}/${name}`, origin);
    let answer = await get(url, authorization);
    if (answer.status === 401) {
      authorization = await answerChallenge(answer.challenge, reference);
      answer = await get(url, authorization);
    }
    if (answer.status === 200) return answer.body;
    const hint = [401, 403, 404].includes(answer.status)
      ? `: check the name, or run docker login ${host}`
      : '';
    throw new UserError(`the registry answers ${answer.status} for ${url.pathname}${hint}`);
  };
}
