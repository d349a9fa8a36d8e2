import { readFile } from 'node:fs/promises';
import { named, type Runtime } from '@leafward/core';
import {
  describe,
  describeRef,
  digRecord,
  type JsonObject,
  type KubeObject,
  keyOf,
  messageOf,
  SECRET,
  sameJson,
  sameKind,
  UserError,
} from '@leafward/model';
import { Subject } from 'rxjs';
import { serviceDigestOf } from '../api/external.ts';
import { type ConfigSpec, configSpec } from '../api/schema.ts';
import { isServerAllowed } from '../api/tenants.ts';
import type { Closable, Provider } from '../provider.ts';
import { textsOf } from './secrets.ts';

const SERVICE_ACCOUNT_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';

export type Connection = Readonly<{
  session: Closable;
  config: ConfigSpec;
  /** The digest of the ProviderConfig, and the one that 0.1.0 recorded, which left out the provider's fields. */
  digests: readonly [string, string];
  credential(): Promise<string>;
}>;
type Entry = Readonly<{ version: string; connection: Promise<Connection>; close(): Promise<void> }>;

/** One session for each ProviderConfig in use, opened when a resource first needs it. */
export class Sessions {
  readonly #entries = new Map<string, Entry>();

  /** A ProviderConfig, when the Secret that its session reads has changed. */
  readonly credentialsChanged$ = new Subject<KubeObject>();

  constructor(
    private readonly runtime: Runtime,
    private readonly tenantServers: readonly string[] = [],
  ) {
    runtime.onStop(() => Promise.all([...this.#entries.values()].map((entry) => entry.close())));
  }

  open(provider: Provider, config: KubeObject): Promise<Connection> {
    const version = `${config.metadata.uid} ${config.metadata.generation}`;
    const known = this.#entries.get(keyOf(config));
    if (known?.version === version) return known.connection;
    this.drop(keyOf(config));
    const entry = this.#start(provider, config, version);
    this.#entries.set(keyOf(config), entry);
    entry.connection.catch(() => this.#entries.get(keyOf(config)) === entry && this.drop(keyOf(config)));
    return entry.connection;
  }

  drop(key: string): void {
    void this.#entries.get(key)?.close();
    this.#entries.delete(key);
  }

  /** A tenant's ProviderConfig, which reads its own namespace's Secret and reaches only what the operator allows. */
  #confined(provider: Provider, object: KubeObject, spec: JsonObject): JsonObject {
    const server = provider.serverOf?.(spec) ?? '';
    if (!isServerAllowed(server, this.tenantServers)) {
      throw new UserError(
        `${describe(object)}: spec: ${JSON.stringify(server)} is not among the servers that a namespace may use; an operator can add it to --tenant-servers`,
      );
    }
    const secretRef = digRecord(spec, 'credentials', 'secretRef');
    const { namespace } = object.metadata;
    return {
      ...spec,
      credentials: { source: 'Secret', secretRef: secretRef && { ...secretRef, namespace } },
    };
  }

  #start(provider: Provider, object: KubeObject, version: string): Entry {
    const spec =
      digRecord(provider.configKinds.find((kind) => sameKind(kind, object))?.parse(object), 'spec') ?? {};
    const config = configSpec.parse(
      object.metadata.namespace ? this.#confined(provider, object, spec) : spec,
    );
    const digests = [
      serviceDigestOf(object.metadata.name, spec),
      serviceDigestOf(object.metadata.name, config),
    ] as const;
    const watches = this.runtime.caches.open();
    watches.changes$.subscribe(({ object: secret, previous, deleted, initial }) => {
      const isRelabelled = previous && !deleted && sameJson(previous.data, secret.data);
      if (!initial && !isRelabelled) this.credentialsChanged$.next(object);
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
      .connect(digRecord(object, 'spec') ?? {}, credential)
      .then((session) => ({ session, config, digests, credential }));
    const close = async () => {
      watches.close();
      await connection
        .then(({ session }) => session.close())
        .catch((error) => this.runtime.log.debug('session not closed', { cause: messageOf(error) }));
    };
    return { version, connection, close };
  }
}
