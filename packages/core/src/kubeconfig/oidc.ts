import { readFile, writeFile } from 'node:fs/promises';
import { dig, digString, messageOf, UserError } from '@leafward/model';
import { type Dispatcher, request } from 'undici';
import { dispatcherFor } from '../network/dispatcher.ts';
import type { Login } from './exec-plugin.ts';
import { readReferenced } from './files.ts';

type Config = Record<string, string | undefined>;

/** The margin that kubectl keeps for clocks that differ. */
const EXPIRY_MARGIN_MS = 10_000;

function loginFrom(token: string | undefined): Login & { expiresAt: number } {
  try {
    const claims = JSON.parse(Buffer.from(token?.split('.')[1] ?? '', 'base64url').toString());
    return { token, expiresAt: Number(dig(claims, 'exp')) * 1000 - EXPIRY_MARGIN_MS };
  } catch {
    return { expiresAt: 0 };
  }
}

async function refreshTokens(config: Config, kubeconfig: string): Promise<unknown> {
  const { 'idp-issuer-url': issuer, 'refresh-token': refreshToken, 'client-id': id = '' } = config;
  if (!issuer || !refreshToken) throw new Error('there is no refresh-token and idp-issuer-url');
  const ca = readReferenced(
    kubeconfig,
    config['idp-certificate-authority'],
    config['idp-certificate-authority-data'],
  );
  const call = async (
    url: string,
    options?: Pick<Dispatcher.RequestOptions, 'method' | 'headers' | 'body'>,
  ) => {
    const dispatcher = dispatcherFor(new URL(url), { tls: { ca }, pipelining: 0 });
    const { statusCode, body } = await request(url, { ...options, dispatcher });
    const json = await body.json().catch(() => undefined);
    if (statusCode !== 200)
      throw new Error(`${url} answered ${statusCode} ${digString(json, 'error') ?? ''}`.trim());
    return json;
  };
  const metadata = await call(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
  const secret = config['client-secret'];
  const basic = secret && btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`);
  return call(digString(metadata, 'token_endpoint') ?? '', {
    method: 'POST',
    headers: {
      'content-type': 'application/x-www-form-urlencoded',
      authorization: basic && `Basic ${basic}`,
    },
    body: `${new URLSearchParams({ grant_type: 'refresh_token', refresh_token: refreshToken, client_id: id })}`,
  });
}

/** kubectl's `oidc` auth provider. New tokens replace the old ones in `config` and in the file. */
export async function oidcLogin(config: Config, kubeconfig: string): Promise<Login> {
  const stored = loginFrom(config['id-token']);
  if (stored.expiresAt > Date.now()) return stored;
  try {
    const reply = await refreshTokens(config, kubeconfig);
    if (!digString(reply, 'id_token')) throw new Error('the issuer sent no id_token');
    // Many issuers accept a refresh token only once, so kubectl needs the new one too.
    let text = await readFile(kubeconfig, 'utf8');
    for (const key of ['id-token', 'refresh-token']) {
      const [old, fresh] = [config[key], digString(reply, key.replace('-', '_'))];
      if (old && fresh) text = text.replace(old, () => fresh);
      config[key] = fresh ?? old;
    }
    // A kubeconfig that is mounted read-only still serves this process.
    await writeFile(kubeconfig, text).catch(() => {});
    return loginFrom(config['id-token']);
  } catch (error) {
    throw new UserError(
      `cannot log in: the OIDC token has expired, and cannot be refreshed: ${messageOf(error)}`,
    );
  }
}
