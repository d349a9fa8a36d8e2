import { UserError } from '@leafward/model';
import type { TlsSettings } from '../network/dispatcher.ts';
import { type Login, runExecPlugin } from './exec-plugin.ts';
import { readReferenced } from './files.ts';
import { oidcLogin } from './oidc.ts';
import type { ClusterEntry, UserEntry } from './schema.ts';

export type Credentials = Readonly<{
  headers: Readonly<Record<string, string | string[] | undefined>>;
  tls: TlsSettings;
  /** When a plugin's login ends. */
  expiresAt?: number;
}>;

/** Whom the user acts as. Without these, a context that was meant to be harmless would have full rights. */
export function impersonationHeaders(user: UserEntry | undefined): Credentials['headers'] {
  const extras = Object.entries(user?.['as-user-extra'] ?? {});
  return {
    'Impersonate-User': user?.as,
    'Impersonate-Uid': user?.['as-uid'],
    'Impersonate-Group': user?.['as-groups'],
    ...Object.fromEntries(
      extras.map(([key, values]) => [`Impersonate-Extra-${encodeURIComponent(key)}`, values]),
    ),
  };
}

function logIn(
  { exec, 'auth-provider': provider, file }: UserEntry,
  cluster: ClusterEntry,
): Promise<Login> | Login {
  if (exec) return runExecPlugin(exec, file, cluster);
  if (!provider) return {};
  if (provider.name === 'oidc') return oidcLogin(provider.config ?? {}, file);
  throw new UserError(
    `${file}: kubectl has dropped the auth-provider "${provider.name}"; use your cloud's exec credential plugin`,
  );
}

/** Reads token and certificate files afresh each time. A plugin runs again once its login ended or was refused. */
export function credentialsOf(cluster: ClusterEntry, user: UserEntry = { file: cluster.file }) {
  let login: Login | undefined;
  return async (wereRefused = false): Promise<Credentials> => {
    const token = readReferenced(user.file, user.tokenFile)?.toString().trim() || user.token;
    const cert = readReferenced(user.file, user['client-certificate'], user['client-certificate-data']);
    const key = readReferenced(user.file, user['client-key'], user['client-key-data']);
    const basic =
      user.username && `Basic ${Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64')}`;
    const isFresh = login && !wereRefused && (login.expiresAt ?? Number.POSITIVE_INFINITY) > Date.now();
    const hasOwn = user.exec && (token || basic || cert);
    if (!isFresh && !hasOwn) login = await logIn(user, cluster);
    const bearer = token ?? login?.token;
    return {
      headers: { ...impersonationHeaders(user), Authorization: bearer ? `Bearer ${bearer}` : basic },
      tls: {
        ca: readReferenced(
          cluster.file,
          cluster['certificate-authority'],
          cluster['certificate-authority-data'],
        ),
        cert: cert ?? login?.cert,
        key: key ?? login?.key,
        rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
        servername: cluster['tls-server-name'],
      },
      expiresAt: login?.expiresAt,
    };
  };
}
