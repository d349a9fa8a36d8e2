import type { Runtime, Watches } from '@leafward/core';
import {
  describeRef,
  digRecord,
  isDeleting,
  type JsonObject,
  type KubeObject,
  UserError,
} from '@leafward/model';
import { type External, type Place, placeKey } from '../api/external.ts';
import type { Provenance } from '../api/ownership.ts';
import { configRefOf } from '../api/policy.ts';
import { withNamespaceInSecretRefs } from '../api/scope.ts';
import type { ManagedKind, Resource } from '../provider.ts';
import type { Context } from './context.ts';
import type { Observation } from './observe.ts';
import { Secrets } from './secrets.ts';
import type { Connection } from './sessions.ts';

/** The steps of one reconcile share this. `object` follows the writes that are made to it. */
export class Run {
  readonly runtime: Runtime;
  readonly watches: Watches;
  readonly secrets: Secrets;
  readonly kind: ManagedKind;
  readonly provenance: Provenance;
  readonly owners: readonly KubeObject[];
  object: KubeObject;

  constructor(
    readonly context: Context,
    { kind, object, provenance, owners }: Observation,
  ) {
    this.runtime = context.runtime;
    this.watches = context.watches;
    this.secrets = new Secrets(this.runtime.client, this.watches, object.metadata.namespace);
    this.kind = kind;
    this.object = object;
    this.provenance = provenance;
    this.owners = owners;
  }

  async connect(): Promise<Connection> {
    const { provider } = this.kind;
    const ref = configRefOf(this.object);
    const config = (await this.watches.synced(ref)).get(ref.name, ref.namespace);
    if (!config) {
      throw new UserError(`spec.providerConfigRef: ${describeRef(ref)} of ${provider.group} does not exist`);
    }
    const connection = await this.context.sessions.open(provider, config);
    this.secrets.conceal({ credential: await connection.credential() });
    return connection;
  }

  /** The resource as its provider sees it. `resolved` holds the values of its references. */
  async resource(thing: External, resolved: JsonObject = {}): Promise<Resource<JsonObject>> {
    // A copy, since cached objects share their equal parts.
    const given = structuredClone(digRecord(this.kind.parse(this.object), 'spec', 'forProvider') ?? {});
    const parameters = withNamespaceInSecretRefs(this.kind.shape.parameters, this.object, given);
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
      warn: (message) => this.warn('ProviderWarning', message),
    };
  }

  warn(reason: string, message: string): void {
    this.runtime.events.record(this.object, 'Warning', reason, this.secrets.redact(message));
  }

  /** Keeps two resources that name one thing from both finding it absent. Some services ignore case. */
  exclusively<T>(place: Place, work: () => Promise<T>): Promise<T> {
    return this.context.places.run(`${this.kind.kind} ${placeKey(place).toLowerCase()}`, work);
  }
}
