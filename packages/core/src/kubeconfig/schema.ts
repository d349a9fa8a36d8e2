import * as z from 'zod';

// kubectl writes null for an empty list, and reads an empty string as unset.
const text = z
  .string()
  .nullish()
  .transform((value) => value || undefined);
const list = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const flag = z.boolean().nullish();

const cluster = z.object({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': flag,
  'tls-server-name': text,
  'proxy-url': text,
  extensions: list(z.object({ name: text, extension: z.unknown() })),
});

// As in kubectl, what a plugin lacks is an error only when its user is the one who logs in.
const exec = z.object({
  apiVersion: text,
  command: text,
  args: list(z.string()),
  env: list(z.object({ name: z.string(), value: text })),
  installHint: text,
  provideClusterInfo: flag,
  interactiveMode: text,
});

const user = z.object({
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  as: text,
  'as-uid': text,
  'as-groups': list(z.string()),
  'as-user-extra': z.record(z.string(), z.array(z.string())).nullish(),
  exec: exec.nullish(),
  'auth-provider': z.object({ name: text, config: z.record(z.string(), text).nullish() }).nullish(),
});

const context = z.object({ cluster: text, user: text, namespace: text });

export const KUBECONFIG = z.object({
  'current-context': text,
  clusters: list(z.object({ name: text, cluster: cluster.nullish() })),
  users: list(z.object({ name: text, user: user.nullish() })),
  contexts: list(z.object({ name: text, context: context.nullish() })),
});

/** Relative paths in an entry start from the folder of its file. */
type From = Readonly<{ file: string }>;

export type Kubeconfig = z.output<typeof KUBECONFIG> & From;
export type ClusterEntry = Partial<z.output<typeof cluster>> & From;
export type UserEntry = Partial<z.output<typeof user>> & From;
export type ExecEntry = z.output<typeof exec>;
