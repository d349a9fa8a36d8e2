import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import QuickLRU from 'quick-lru';
import { writeWhole } from '../cache.ts';
import { PackageError } from '../errors.ts';
import { type Image, imageOf } from '../image/image.ts';
import { packageFileOf } from '../image/package-file.ts';
import {
  isDigest,
  parseReference,
  parseRepository,
  type Reference,
  type Repository,
  sourceOf,
} from '../reference.ts';
import { type Logins, pullSecretLogins } from './logins.ts';
import { fetchBlob, fetchManifest, listTags, resolveTag } from './pull.ts';
import { pushImages } from './push.ts';
import { Session } from './session.ts';
import { Transport, type TransportOptions } from './transport.ts';

export type RegistriesOptions = TransportOptions &
  Readonly<{
    /** Where each package.yaml is kept by digest. Without it, nothing is written. */
    cacheDir?: string;
  }>;

const NO_LOGINS = pullSecretLogins([]);
const MAX_SESSIONS = 200;

function parsed<T>(name: string, value: T | undefined, form: string): T {
  if (value) return value;
  throw new PackageError('BadReference', `${JSON.stringify(name)} is not of the form ${form}`);
}

export const referenceOf = (name: string): Reference =>
  parsed(name, parseReference(name), 'HOST/REPOSITORY:TAG or HOST/REPOSITORY@sha256:DIGEST');

/** The client of all registries. What goes wrong with a registry or a package is a PackageError. */
export class Registries {
  readonly #transport: Transport;
  /** A token is used again only by those who hold the logins that earned it. */
  readonly #sessions = new WeakMap<Logins, QuickLRU<string, Session>>();

  constructor(private readonly options: RegistriesOptions = {}) {
    this.#transport = new Transport(options);
  }

  /** The digest that a reference stands for now. For several platforms, it is that of the index. */
  async resolve(name: string, logins = NO_LOGINS): Promise<string> {
    const reference = referenceOf(name);
    const { tagOrDigest } = reference;
    return isDigest(tagOrDigest) ? tagOrDigest : resolveTag(this.#session(reference, logins), tagOrDigest);
  }

  /** All the tags of `HOST/REPOSITORY`. */
  async tags(source: string, logins = NO_LOGINS): Promise<string[]> {
    return listTags(this.#session(parsed(source, parseRepository(source), 'HOST/REPOSITORY'), logins));
  }

  /** A package's package.yaml. A tag is looked up each time, and a digest in the cache needs no network. */
  async read(name: string, logins = NO_LOGINS): Promise<Readonly<{ digest: string; text: string }>> {
    const digest = await this.resolve(name, logins);
    const { cacheDir } = this.options;
    const file = cacheDir && join(cacheDir, 'packages', `${digest.replace(':', '-')}.yaml`);
    const cached = file && (await readFile(file, 'utf8').catch(() => undefined));
    if (cached) return { digest, text: cached };
    const text = await packageFileOf(await this.image(`${sourceOf(referenceOf(name))}@${digest}`, logins));
    if (file) await writeWhole(file, (partial) => writeFile(partial, text));
    return { digest, text };
  }

  /** Fetches the manifest. A layer is fetched when it is opened. */
  async image(name: string, logins = NO_LOGINS, architecture?: string): Promise<Image> {
    const reference = referenceOf(name);
    const session = this.#session(reference, logins);
    const store = {
      manifest: (tagOrDigest: string) => fetchManifest(session, tagOrDigest),
      blob: (digest: string) => fetchBlob(session, this.#transport, digest),
    };
    return imageOf(await store.manifest(reference.tagOrDigest), store, architecture);
  }

  /** Pushes one image for each platform, and gives the digest. */
  async push(name: string, images: readonly Image[], logins = NO_LOGINS): Promise<string> {
    const reference = referenceOf(name);
    const session = new Session(this.#transport, reference, logins, 'pull,push');
    return pushImages(session, images, reference.tagOrDigest);
  }

  close(): Promise<void> {
    return this.#transport.close();
  }

  #session(repository: Repository, logins: Logins): Session {
    const sessions = this.#sessions.get(logins) ?? new QuickLRU({ maxSize: MAX_SESSIONS });
    const session = sessions.get(sourceOf(repository)) ?? new Session(this.#transport, repository, logins);
    this.#sessions.set(logins, sessions.set(sourceOf(repository), session));
    return session;
  }
}
