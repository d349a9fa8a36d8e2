import type { Cache, Indexer, Runtime, Watches } from '@leafward/core';
import {
  digRecord,
  FINALIZER,
  groupKindOf,
  hasFinalizer,
  isDeleting,
  type JsonObject,
  type KubeObject,
  type Manifest,
  summarize,
  UserError,
  type Wait,
} from '@leafward/model';
import { type External, type Place, placeKey, readableExternalOf } from '../api/external.ts';
import { configNameOf, type ProtectMode } from '../api/policy.ts';
import type { ManagedKind, Resource } from '../provider.ts';
import type { KeyedLock } from '../support/lock.ts';
import { Secrets } from './secrets.ts';
import type { Connection, Sessions } from './sessions.ts';

/** What the reconciles of all managed kinds share. */
export type Shared = Readonly<{
  runtime: Runtime;
  watches: Watches;
  caches: ReadonlyMap<ManagedKind, Cache>;
  sessions: Sessions;
  places: KeyedLock;
  protect: ProtectMode;
  /** Says that the object is about to look like this, so that the write does not wake its own author. */
  expect(object: KubeObject): void;
}>;

/** Ends a reconcile that has nothing to do until something else changes. */
export class Waiting extends Error {
  constructor(readonly waits: readonly Wait[]) {
    super(summarize(waits));
  }
}

export const thingKey = (object: Manifest, place: Place): string =>
  `${groupKindOf(object)} ${configNameOf(object)} ${placeKey(place)}`;

const byThing: Indexer = (object) => {
  const thing = readableExternalOf(object);
  return thing ? [thingKey(object, thing)] : [];
};

const seniority = ({ metadata }: KubeObject) => `${metadata.creationTimestamp} ${metadata.name}`;

/** One reconcile of one object. `object` follows the writes that are made to it. */
export class Run {
  readonly runtime: Runtime;
  readonly watches: Watches;
  readonly secrets: Secrets;

  constructor(
    readonly shared: Shared,
    readonly kind: ManagedKind,
    public object: KubeObject,
  ) {
    this.runtime = shared.runtime;
    this.watches = shared.watches;
    this.secrets = new Secrets(this.runtime.client, this.watches);
  }

  get hasFinalizer(): boolean {
    return hasFinalizer(this.object, FINALIZER.managed);
  }

  async connect(): Promise<Connection> {
    const { provider } = this.kind;
    const name = configNameOf(this.object);
    const config = (await this.watches.synced(provider.configKind)).get(name);
    if (!config) {
      throw new UserError(
        `spec.providerConfigRef: ProviderConfig ${name} of ${provider.group} does not exist`,
      );
    }
    provider.configKind.parse(config);
    const connection = await this.shared.sessions.open(provider, config);
    this.secrets.conceal({ credential: await connection.credential() });
    return connection;
  }

  /** The resource as its provider sees it. `resolved` holds the values of its references. */
  async resource(thing: External, resolved: JsonObject = {}): Promise<Resource<JsonObject>> {
    const parameters = digRecord(this.kind.parse(this.object), 'spec', 'forProvider');
    const deleting = isDeleting(this.object);
    return {
      name: thing.name,
      id: thing.id,
      owner: thing.owner,
      spec: { ...parameters, ...resolved, ...thing.location },
      deleting,
      published: deleting ? undefined : await this.secrets.published(this.object),
      readSecret: (ref) => this.secrets.read(ref),
      generate: (key) => this.secrets.generate(key),
    };
  }

  /** Keeps two resources that name one thing from both finding it absent. Some services ignore case. */
  exclusively<T>(place: Place, work: () => Promise<T>): Promise<T> {
    return this.shared.places.run(`${this.kind.kind} ${placeKey(place).toLowerCase()}`, work);
  }

  /** Another object that stands for the same thing, and was there first. */
  async rival(place: Place): Promise<KubeObject | undefined> {
    const holders = (await this.watches.synced(this.kind)).find(byThing, thingKey(this.object, place));
    const [first] = holders.sort((a, b) => (seniority(a) < seniority(b) ? -1 : 1));
    return first && first.metadata.uid !== this.object.metadata.uid ? first : undefined;
  }
}
