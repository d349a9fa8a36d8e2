/**
 * A real registry on loopback, and small packages to put in it.
 *
 *     const registry = await startRegistry({ login: true });
 *     rig.defer(() => registry.close());
 *     const { ref } = await registry.push('acme/provider-cloud:v1.0.0', { objects: [meta('Provider', 'cloud'), crd] });
 *     await rig.apply(registry.pullSecret('login', 'crossplane-system'));
 *
 * `stop` and `start` keep the port and the images. `requests()` gives `GET /v2/…` for each request so far.
 */
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Daemon, freePort } from '@leafward/local';
import { type Image, pullSecretLogins, Registries } from '@leafward/xpkg';
import { fetch } from 'undici';
import { findDebianProgram } from './debian.ts';
import { packageImage, type TestPackage } from './test-packages.ts';

export * from './test-packages.ts';

export const REGISTRY_LOGIN = { username: 'tester', password: 'open-sesame' };
/** The registry takes only bcrypt. */
const HTPASSWD = 'tester:$2b$04$leafwardleafwardleafwubV2zADiweymHr49fjL5KzubxA0Jjany';

export type TestRegistry = Awaited<ReturnType<typeof startRegistry>>;

export async function startRegistry({ login = false } = {}) {
  const command = await findDebianProgram('docker-registry');
  const dir = await mkdtemp(join(tmpdir(), 'leafward-registry-'));
  const host = `127.0.0.1:${await freePort()}`;
  const [config, logFile, storage] = [join(dir, 'config.json'), join(dir, 'log'), join(dir, 'storage')];
  await writeFile(join(dir, 'htpasswd'), HTPASSWD);
  await writeFile(
    config,
    JSON.stringify({
      version: '0.1',
      log: { level: 'error' },
      storage: { filesystem: { rootdirectory: storage } },
      http: { addr: host, secret: host },
      auth: login ? { htpasswd: { realm: 'tests', path: join(dir, 'htpasswd') } } : undefined,
    }),
  );
  let daemon: Daemon | undefined;
  async function start() {
    daemon = new Daemon({ command, args: ['serve', config], logFile, env: {} });
    await daemon.ready(async () => (await fetch(`http://${host}/`)).ok);
  }
  await start();

  const stop = async () => void (await daemon?.stop('SIGKILL'));
  /** The content of Docker's config.json. */
  const dockerConfig = { auths: { [host]: REGISTRY_LOGIN } };
  const pullSecret = (name: string, namespace: string) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace },
    type: 'kubernetes.io/dockerconfigjson',
    data: { '.dockerconfigjson': btoa(JSON.stringify(dockerConfig)) },
  });
  const logins = pullSecretLogins([pullSecret('login', 'default')]);
  const client = new Registries();

  /** `name` is `REPOSITORY:TAG`. */
  async function pushImages(name: string, images: readonly Image[]) {
    const ref = `${host}/${name}`;
    return { ref, source: ref.replace(/:[^:]*$/, ''), digest: await client.push(ref, images, logins) };
  }

  return {
    host,
    dockerConfig,
    pullSecret,
    logins,
    start,
    stop,
    pushImages,
    push: async (name: string, contents: TestPackage) => pushImages(name, [await packageImage(contents)]),
    /** Damages what is stored under a digest, which the registry then serves unchecked. */
    async corrupt(digest: string) {
      const hex = digest.replace('sha256:', '');
      const file = join(storage, 'docker/registry/v2/blobs/sha256', hex.slice(0, 2), hex, 'data');
      const bytes = await readFile(file);
      const isManifest = bytes.at(0) === '{'.charCodeAt(0);
      await writeFile(file, isManifest ? `${bytes} ` : bytes.reverse());
    },
    requests: async () => (await readFile(logFile, 'utf8')).match(/(?<=\] ")[A-Z]+ \/v2\/\S*/g) ?? [],
    async close() {
      await Promise.all([stop(), client.close()]);
      await rm(dir, { recursive: true, force: true });
    },
  };
}
