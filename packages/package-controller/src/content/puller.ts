import { digArray, digString, type KubeObject, type Manifest, SECRET, UserError } from '@leafward/model';
import { imageSettingsOf, packageTypeOf } from '@leafward/model/api';
import { PackageError, pullSecretLogins, Registries } from '@leafward/xpkg';
import { type Content, parseContent } from '@leafward/xpkg/content';
import { parseReference, sourceOf } from '@leafward/xpkg/reference';
import type { PackageContext } from '../context.ts';
import { imageOf } from '../state/revision.ts';
import type { Store } from '../state/store.ts';

/** Long enough for an install, and for the fallback of an upgrade. A large provider takes much memory. */
const KEEP_MS = 10 * 60_000;

/** What is wrong with the package itself, so that another try would only download it again. */
const isLasting = (error: unknown) =>
  !(error instanceof PackageError) || ['TooLarge', 'NotAPackage', 'UnsafePath'].includes(error.reason);

/** Reads from registries on behalf of a package or a revision, with its pull secrets and the ImageConfigs. */
export class Puller {
  readonly #registries: Registries;
  readonly #contents = new Map<string, Promise<Content>>();

  constructor(
    private readonly context: PackageContext,
    private readonly store: Store,
  ) {
    this.#registries = new Registries({ plainHttp: context.plainHttp });
    context.runtime.onStop(() => this.#registries.close());
  }

  /** What the tag stands for now. */
  async digestOf(owner: Manifest): Promise<string> {
    const { image, logins } = await this.#access(owner, imageOf(owner));
    return this.#registries.resolve(image, logins);
  }

  async contentOf(owner: Manifest, digest: string): Promise<Content> {
    const content = await (this.#contents.get(digest) ?? this.#load(owner, digest));
    const expected = packageTypeOf(owner)?.name;
    if (content.kind !== expected) throw new UserError(`it is a ${content.kind}, and not a ${expected}`);
    return content;
  }

  async tagsOf(source: string, dependent: Manifest): Promise<string[]> {
    const { image, logins } = await this.#access(dependent, source);
    return this.#registries.tags(image, logins);
  }

  async #load(owner: Manifest, digest: string): Promise<Content> {
    const { image, logins } = await this.#access(owner, imageOf(owner));
    const reference = parseReference(image);
    const content = this.#registries
      .read(reference ? `${sourceOf(reference)}@${digest}` : image, logins)
      .then(({ text }) => parseContent(text));
    this.#contents.set(digest, content);
    content.catch((error) => isLasting(error) || this.#contents.delete(digest));
    setTimeout(() => this.#contents.delete(digest), KEEP_MS).unref();
    return content;
  }

  async #access(owner: Manifest, original: string) {
    const { image, pullSecret, verifiedBy } = imageSettingsOf(this.store.imageConfigs, original);
    if (verifiedBy)
      throw new UserError(`ImageConfig ${verifiedBy} asks for a signature, which Leafward cannot check yet`);
    const own = digArray(owner, 'spec', 'packagePullSecrets').map((ref) => digString(ref, 'name'));
    const names = [...new Set([...own, pullSecret])].flatMap((name) => name ?? []);
    return { image, logins: pullSecretLogins(await Promise.all(names.map((name) => this.#secret(name)))) };
  }

  async #secret(name: string): Promise<KubeObject> {
    const { runtime, namespace } = this.context;
    const secret = await runtime.client.get({ ...SECRET, namespace, name });
    if (!secret) throw new UserError(`the pull secret ${namespace}/${name} does not exist`);
    return secret;
  }
}
