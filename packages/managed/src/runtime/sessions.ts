import { readFile } from 'node:fs/promises';
import { named, type Runtime } from '@leafward/core';
import {
  describe,
  describeRef,
  digRecord,
  type KubeObject,
  keyOf,
  messageOf,
  SECRET,
  sameJson,
  UserError,
} from '@leafward/model';
import { type ConfigSpec, configSpec } from '../api/schema.ts';
import type { Closable, Provider } from '../provider.ts';
import { textsOf } from './secrets.ts';

const SERVICE_ACCOUNT_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';

export type Connection = Readonly<{ session: Closable; config: ConfigSpec; credential(): Promise<string> }>;
type Entry = Readonly<{ version: string; connection: Promise<Connection>; close(): Promise<void> }>;

/** One session for each ProviderConfig in use, opened when a resource first needs it. */
export class Sessions {
  readonly #entries = new Map<string, Entry>();

  constructor(
    private readonly runtime: Runtime,
    private readonly onCredentialsChanged: (config: KubeObject) => void,
  ) {
    runtime.onStop(() => Promise.all([...this.#entries.values()].map((entry) => entry.close())));
  }

  open(provider: Provider, config: KubeObject): Promise<Connection> {
    const version = `${config.metadata.uid} ${config.metadata.generation}`;
    const known = this.#entries.get(keyOf(config));
    if (known?.version === version) return known.connection;
    this.drop(config);
    const entry = this.#start(provider, config, version);
    this.#entries.set(keyOf(config), entry);
    entry.connection.catch(() => this.#entries.get(keyOf(config)) === entry && this.drop(config));
    return entry.connection;
  }

  drop(config: KubeObject): void {
    void this.#entries.get(keyOf(config))?.close();
    this.#entries.delete(keyOf(config));
  }

  #start(provider: Provider, object: KubeObject, version: string): Entry {
    const spec = digRecord(object, 'spec') ?? {};
    const config = configSpec.parse(spec);
    const watches = this.runtime.caches.open();
    watches.changes$.subscribe(({ object: secret, previous, deleted, initial }) => {
      const isRelabelled = previous && !deleted && sameJson(previous.data, secret.data);
      if (!initial && !isRelabelled) this.onCredentialsChanged(object);
    });

    const read = async (): Promise<string> => {
      const { source, secretRef } = config.credentials;
      if (source === 'InjectedIdentity') return readFile(SERVICE_ACCOUNT_TOKEN, 'utf8');
      if (!secretRef) throw new Error('secretRef is required when source is Secret');
      const { name, namespace, key } = secretRef;
      const secret = (await watches.synced(SECRET, named(name, namespace))).get(name, namespace);
      const value = textsOf(secret)[key];
      if (value) return value;
      throw new Error(
        `${describeRef({ ...SECRET, ...secretRef })} ${secret ? `has no key ${key}` : 'does not exist'}`,
      );
    };
    const credential = () =>
      read().then(
        // `kubectl create secret --from-file` keeps the newline that ends the file.
        (value) => value.replace(/[\r\n]+$/, ''),
        (cause) => {
          throw new UserError(`${describe(object)}: spec.credentials: ${messageOf(cause)}`, { cause });
        },
      );

    const connection = provider
      .connect(spec, credential)
      .then((session) => ({ session, config, credential }));
    const close = async () => {
      watches.close();
      await connection
        .then(({ session }) => session.close())
        .catch((error) => this.runtime.log.debug('session not closed', { cause: messageOf(error) }));
    };
    return { version, connection, close };
  }
}
