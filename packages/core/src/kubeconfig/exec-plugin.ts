import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, dirname, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { dig, messageOf, parseJson, UserError } from '@leafward/model';
import { describeIssues } from '@leafward/model/api';
import * as z from 'zod';
import { readReferenced } from './files.ts';
import type { ClusterEntry, ExecEntry } from './schema.ts';

export type Login = Readonly<{ token?: string; cert?: string; key?: string; expiresAt?: number }>;

const REPLY = z.object({
  apiVersion: z.string(),
  status: z.object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z
      .string()
      .refine((time) => !Number.isNaN(Date.parse(time)), 'is not a time')
      .nullish(),
  }),
});

function execInfo(
  { apiVersion, provideClusterInfo }: ExecEntry,
  cluster: ClusterEntry,
  interactive: boolean,
) {
  const authority = readReferenced(
    cluster.file,
    cluster['certificate-authority'],
    cluster['certificate-authority-data'],
  );
  const about = {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'] || undefined,
    'certificate-authority-data': authority?.toString('base64'),
    'proxy-url': cluster['proxy-url'],
    config: cluster.extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
  return {
    kind: 'ExecCredential',
    apiVersion,
    spec: { cluster: provideClusterInfo ? about : undefined, interactive },
  };
}

/** No error quotes the output, which may hold a token. */
function loginFrom(output: string, { apiVersion }: ExecEntry): Login {
  const json = parseJson(output);
  if (json === undefined) throw new Error('printed something that is not JSON');
  const { data, error } = REPLY.safeParse(json);
  if (!data) throw new Error(`printed no ExecCredential: ${describeIssues(error)}`);
  if (data.apiVersion !== apiVersion) throw new Error(`answered with ${data.apiVersion}, not ${apiVersion}`);
  const { token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp: expiry } = data.status;
  if (!token && !(cert && key)) throw new Error('gave neither a token nor a certificate with its key');
  return {
    token: token || undefined,
    cert: cert || undefined,
    key: key || undefined,
    expiresAt: expiry ? Date.parse(expiry) : undefined,
  };
}

/** Runs a kubeconfig's credential plugin. It shares our terminal, so that a device login can show its code. */
export async function runExecPlugin(
  exec: ExecEntry,
  kubeconfig: string,
  cluster: ClusterEntry,
): Promise<Login> {
  if (!exec.command || !exec.apiVersion)
    throw new UserError(`cannot log in: in ${kubeconfig}, the user's exec needs both command and apiVersion`);
  const isPath = basename(exec.command) !== exec.command;
  const command = isPath ? resolve(dirname(kubeconfig), exec.command) : exec.command;
  const interactive = exec.interactiveMode !== 'Never' && process.stdin.isTTY === true;
  const env = {
    ...process.env,
    ...Object.fromEntries(exec.env.map(({ name, value }) => [name, value ?? ''])),
    KUBERNETES_EXEC_INFO: JSON.stringify(execInfo(exec, cluster, interactive)),
  };
  try {
    if (exec.interactiveMode === 'Always' && !interactive)
      throw new Error('needs a terminal, and there is none');
    const child = spawn(command, exec.args, {
      env,
      stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    });
    const [output, [code, signal]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    if (code !== 0) throw new Error(signal ? `was ended by ${signal}` : `failed with exit code ${code}`);
    return loginFrom(output, exec);
  } catch (error) {
    const missing = ['was not found', exec.installHint?.trim()].filter(Boolean).join('. ');
    const cause = dig(error, 'code') === 'ENOENT' ? missing : messageOf(error);
    throw new UserError(`cannot log in: the credential plugin ${command} ${cause}`);
  }
}
