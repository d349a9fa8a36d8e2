import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { type Client, CONNECTION_SECRETS, formerConnectionSecrets, type Watches } from '@leafward/core';
import {
  connectionSecretOf,
  controllerOf,
  decodeSecret,
  describeRef,
  type KubeObject,
  redact,
  SECRET,
  sameKind,
  UserError,
} from '@leafward/model';
import type { SecretRef } from '../provider.ts';

export const textsOf = (secret: KubeObject | undefined): Record<string, string> =>
  Object.fromEntries(Object.entries(decodeSecret(secret)).map(([key, bytes]) => [key, bytes.toString()]));

/** Hands out the secret values of one reconcile, and so can take them out of whatever a service says. */
export class Secrets {
  readonly #values = new Set<string>();
  readonly #generated = new Map<string, string>();
  readonly #read = new Map<string, Record<string, string>>();

  constructor(
    private readonly client: Client,
    private readonly watches: Watches,
    /** That of a twin, which reads no other's Secrets. */
    private readonly namespace?: string,
  ) {}

  conceal(values: Readonly<Record<string, string>> = {}): void {
    for (const value of Object.values(values)) this.#values.add(value);
  }

  redact(message: string): string {
    return redact(message, this.#values);
  }

  generate(key: string): string {
    const value = this.#generated.get(key) ?? randomBytes(24).toString('base64url');
    this.#generated.set(key, value);
    this.#values.add(value);
    return value;
  }

  /** Read live at each poll: a watch for each such Secret would cost a connection for each resource. */
  async read({ name, namespace }: SecretRef): Promise<Record<string, string>> {
    const ref = { ...SECRET, name, namespace };
    if (this.namespace && namespace !== this.namespace) {
      throw new UserError(`${describeRef(ref)} is not in the resource's namespace, ${this.namespace}`);
    }
    const known = this.#read.get(describeRef(ref));
    if (known) return known;
    const secret = await this.client.get(ref);
    if (!secret) throw new UserError(`${describeRef(ref)} does not exist`);
    const texts = textsOf(secret);
    const binary = Object.entries(decodeSecret(secret)).find(([, bytes]) => !isUtf8(bytes));
    if (binary) throw new UserError(`${describeRef(ref)}: key ${binary[0]} is not UTF-8 text`);
    this.conceal(texts);
    this.#read.set(describeRef(ref), texts);
    return texts;
  }

  async published(object: KubeObject): Promise<Record<string, string> | undefined> {
    const target = connectionSecretOf(object);
    if (!target) return undefined;
    const secrets = await this.watches.synced(SECRET, CONNECTION_SECRETS);
    // A Secret that moves takes its password along.
    const secret = secrets.get(target.name, target.namespace) ?? formerConnectionSecrets(secrets, object)[0];
    const holder = secret && controllerOf(secret);
    const anothers = holder && !(sameKind(holder, object) && holder.name === object.metadata.name);
    const texts = anothers ? {} : textsOf(secret);
    this.conceal({ password: texts.password ?? '' });
    return texts;
  }
}
