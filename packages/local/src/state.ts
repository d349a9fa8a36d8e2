import { generateKeyPairSync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { dig, messageOf, UserError } from '@leafward/model';
import { AS_WRITTEN, toYaml } from '@leafward/model/yaml';
import { freePort } from '@leafward/programs';
import * as z from 'zod';
import { createAuthority, type Identity, issue } from './pki.ts';

const FORMAT = 1;

/** Under which packages reach the API server. */
export const API_SERVER_NAME = 'kubernetes.default.svc';

const keyPair = z.object({ cert: z.string(), key: z.string() });
const saved = z.object({
  format: z.literal(FORMAT),
  ports: z.object({ apiserver: z.int(), etcd: z.int(), etcdPeer: z.int() }),
  authority: keyPair,
  /** Apart, so that no user of the cluster can talk to etcd. */
  etcdAuthority: keyPair,
  serviceAccountKey: z.string(),
});
type Saved = z.output<typeof saved>;

export const lockOf = (dir: string): string => join(dir, 'leafward.lock');

async function writePrivate(file: string, text: string): Promise<void> {
  await writeFile(`${file}.new`, text, { mode: 0o600 });
  await rename(`${file}.new`, file);
}

/** The folder of one control plane: its keys, ports, data and logs. */
export class State {
  private constructor(
    readonly dir: string,
    private readonly saved: Saved,
  ) {}

  /** The folder of a control plane that some process has started. */
  static async read(folder: string): Promise<State> {
    const dir = resolve(folder);
    const file = join(dir, 'state.json');
    const advice = 'pass another --dir, or delete the folder to start afresh';
    let json: unknown;
    try {
      json = JSON.parse(await readFile(file, 'utf8'));
    } catch (error) {
      // A syntax error would quote the file, and it holds keys.
      const cause = error instanceof SyntaxError ? 'it is not JSON' : messageOf(error);
      throw new UserError(`cannot read ${file}: ${cause}; ${advice}`);
    }
    const { data, error } = saved.safeParse(json);
    if (data) return new State(dir, data);
    const format = dig(json, 'format');
    const cause =
      typeof format === 'number' && format !== FORMAT
        ? `it has format ${format}, and this version of Leafward reads format ${FORMAT}`
        : `${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`;
    throw new UserError(`cannot read ${file}: ${cause}; ${advice}`);
  }

  /** Keeps the keys, and the ports that are still free. Certificates are issued afresh at each start. */
  static async prepare(dir: string): Promise<State> {
    const old = existsSync(join(dir, 'state.json')) ? (await State.read(dir)).saved : undefined;
    const taken = old ? undefined : ['kubeconfig', 'pki', 'etcd'].find((name) => existsSync(join(dir, name)));
    if (taken) throw new UserError(`${join(dir, taken)} is not Leafward's; pass another --dir`);
    const state = new State(dir, {
      format: FORMAT,
      ports: {
        apiserver: await freePort(old?.ports.apiserver),
        etcd: await freePort(old?.ports.etcd),
        etcdPeer: await freePort(old?.ports.etcdPeer),
      },
      authority: old?.authority ?? (await createAuthority('leafward')),
      etcdAuthority: old?.etcdAuthority ?? (await createAuthority('leafward-etcd')),
      serviceAccountKey:
        old?.serviceAccountKey ??
        String(
          generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
            type: 'sec1',
            format: 'pem',
          }),
        ),
    });
    // The folder holds keys, and by default lies in whatever repository `up` was run in.
    const isOurs = (await readdir(dir)).length === 1;
    if (isOurs) await writeFile(join(dir, '.gitignore'), '*\n');
    await state.#write();
    return state;
  }

  get ports(): Saved['ports'] {
    return this.saved.ports;
  }

  get server(): string {
    return `https://127.0.0.1:${this.ports.apiserver}`;
  }

  /** The administrator's. */
  get kubeconfig(): string {
    return this.path('kubeconfig');
  }

  path(...parts: string[]): string {
    return join(this.dir, ...parts);
  }

  /** Writes a kubeconfig for anyone. What they may do is up to RBAC. */
  async writeKubeconfig(file: string, identity: Identity, server = this.server): Promise<string> {
    const { cert, key } = await issue(this.saved.authority, identity);
    const name = 'leafward';
    const cluster = { server, 'certificate-authority-data': btoa(this.saved.authority.cert) };
    const user = { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) };
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name, cluster }],
      users: [{ name, user }],
      contexts: [{ name, context: { cluster: name, user: name } }],
      'current-context': name,
    };
    await writePrivate(file, toYaml(config, AS_WRITTEN));
    return file;
  }

  async #write(): Promise<void> {
    const { authority, etcdAuthority, serviceAccountKey } = this.saved;
    await writePrivate(this.path('state.json'), JSON.stringify(this.saved, null, 2));
    for (const folder of ['pki', 'logs']) await mkdir(this.path(folder), { recursive: true, mode: 0o700 });
    const apiserver = await issue(authority, { user: 'kube-apiserver' }, true, [
      'localhost',
      API_SERVER_NAME,
    ]);
    const etcd = await issue(etcdAuthority, { user: 'etcd' }, true);
    const files = {
      'ca.crt': authority.cert,
      'apiserver.crt': apiserver.cert,
      'apiserver.key': apiserver.key,
      'etcd-ca.crt': etcdAuthority.cert,
      'etcd.crt': etcd.cert,
      'etcd.key': etcd.key,
      'service-account.key': serviceAccountKey,
    };
    for (const [name, text] of Object.entries(files)) await writePrivate(this.path('pki', name), text);
    await this.writeKubeconfig(this.kubeconfig, { user: 'admin', groups: ['system:masters'] });
    await this.writeKubeconfig(this.path('pki', 'manager.kubeconfig'), {
      user: 'system:kube-controller-manager',
    });
  }
}
