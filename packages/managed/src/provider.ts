import { type JsonObject, twinGroupOf } from '@leafward/model';
import { type CustomKind, defineKind } from '@leafward/model/api';
import type * as z from 'zod';
import { managedKindOptions, providerConfigOptions, type Scope } from './api/schema.ts';

export type SecretRef = Readonly<{ namespace: string; name: string }>;

/** One managed resource, as its provider sees it during one reconcile. */
export type Resource<Spec> = Readonly<{
  /** What the thing is called in the service. It can come from a tenant. */
  name: string;
  /** `spec.forProvider`, with its references resolved. */
  spec: Spec;
  /** The ID that `observe` gave last time. */
  id?: string;
  /** The ownership mark. `create` and `update` put it on the thing. */
  owner: string;
  /** The object is being deleted: `upToDate` and `connection` are not needed, and Secrets may be gone. */
  deleting: boolean;
  /** What the connection Secret holds now. Undefined if the object asks for none. */
  published?: Readonly<Record<string, string>>;
  readSecret(ref: SecretRef): Promise<Record<string, string>>;
  /** A random secret, the same for one key throughout a reconcile. */
  generate(key: string): string;
  /** Records a Warning event, for something that the operator should know and that stops nothing. */
  warn(message: string): void;
}>;

export type Observed = Readonly<{
  /** Differs between two things that had the same name one after the other. */
  id: string;
  /** The ownership mark that the thing carries. */
  owner?: string;
  archived?: boolean;
  /** Whether the thing matches the spec and carries the resource's mark. */
  upToDate: boolean;
  atProvider?: JsonObject;
  connection?: Readonly<Record<string, string>>;
}>;

/** Each may be cut short by a crash and run again. Only `observe` is ever called for another owner's thing. */
export type Operations<Session, Spec, Seen extends Observed> = {
  /** Undefined if the service shows no such thing. */
  observe(session: Session, resource: Resource<Spec>): Promise<Seen | undefined>;
  /** Throws unless "not found" can be believed. Asked before a delete ends on that answer alone. */
  confirmAbsent?(session: Session, resource: Resource<Spec>): Promise<void>;
  /** Must never leave the thing under its name without its mark. */
  create(session: Session, resource: Resource<Spec>): Promise<void>;
  update(session: Session, resource: Resource<Spec>, seen: Seen): Promise<void>;
  delete(session: Session, resource: Resource<Spec>, seen: Seen): Promise<void>;
  /** Without it, the policy Archive retains. */
  archive?(session: Session, resource: Resource<Spec>, seen: Seen): Promise<void>;
  /** Without it, `update` has to bring an archived thing back. */
  unarchive?(session: Session, resource: Resource<Spec>, seen: Seen): Promise<void>;
};

/** Lets `<field>Ref` and `<field>Selector` fill a field from `status.atProvider[value]` of another resource. */
export type Reference = Readonly<{ to: ManagedKind; value: string; required?: boolean }>;

export type ResourceShape<Parameters extends z.ZodObject = z.ZodObject> = Readonly<{
  kind: string;
  plural: string;
  description: string;
  /** `spec.forProvider`. */
  parameters: Parameters;
  /** The field that holds the external name. If it is unset, the annotation or the object's name does. */
  namedBy: keyof z.output<Parameters> & string;
  /** The fields that say where the thing is. Like its name, they cannot change while it exists. */
  locatedBy?: readonly (keyof z.output<Parameters> & string)[];
  references?: Readonly<Record<string, Reference>>;
}>;

export type Closable = Readonly<{ close(): Promise<void> }>;

export type ProviderOptions<Config extends z.ZodObject, Session extends Closable> = Readonly<{
  group: string;
  /** The fields of a ProviderConfig's `spec`, beside those that all providers have. */
  config: Config;
  /** Whether credentials may be the token of Leafward's own service account. */
  injectedIdentity?: boolean;
  /** The `HOST:PORT` that a ProviderConfig leads to. With this, each kind gets a namespaced twin. */
  serverOf?(config: z.output<Config>): string;
  /** One session serves all resources of a ProviderConfig. `credential` gives the current value. */
  connect(config: z.output<Config>, credential: () => Promise<string>): Session | Promise<Session>;
  /** Brings up to date what earlier versions left in the service. Runs for each ProviderConfig, at each start. */
  migrate?(session: Session): Promise<void>;
}>;

export type Provider = Readonly<{
  group: string;
  /** That of its managed kinds. */
  scope: Scope;
  configKinds: readonly CustomKind[];
  serverOf?(config: JsonObject): string;
  connect(config: JsonObject, credential: () => Promise<string>): Promise<Closable>;
  migrate?(session: Closable): Promise<void>;
}>;

export type ManagedKind = CustomKind &
  Readonly<{
    provider: Provider;
    shape: ResourceShape;
    operations: Operations<Closable, JsonObject, Observed>;
    /** The same kind in a namespace. */
    twin?: ManagedKind;
  }>;

type Definition = ResourceShape & ManagedKind['operations'];

const kindOn = (provider: Provider, definition: Definition, shape: ResourceShape): ManagedKind => ({
  ...defineKind(managedKindOptions(provider, { ...definition, ...shape }, 'Archive')),
  provider,
  shape,
  operations: definition,
});

/** A twin refers to twins. */
function twinShapeOf(shape: ResourceShape): ResourceShape {
  const references = Object.entries(shape.references ?? {}).map(([field, reference]) => {
    const to = reference.to.twin;
    if (!to)
      throw new Error(
        `${shape.kind}: ${field} refers to ${reference.to.kind}, whose provider has no serverOf`,
      );
    return [field, { ...reference, to }];
  });
  return { ...shape, references: Object.fromEntries(references) };
}

/** Returns the function that defines the provider's kinds. */
export function defineProvider<Config extends z.ZodObject, Session extends Closable>(
  options: ProviderOptions<Config, Session>,
) {
  const { config, injectedIdentity, serverOf, migrate } = options;
  const providerIn = (group: string, scope: Scope, configs: Readonly<Record<string, Scope>>): Provider => ({
    group,
    scope,
    configKinds: Object.entries(configs).map(([kind, scope]) =>
      defineKind(providerConfigOptions({ group, kind, scope }, config, injectedIdentity)),
    ),
    connect: async (spec, credential) => options.connect(config.parse(spec), credential),
    serverOf: serverOf && ((spec) => serverOf(config.parse(spec))),
  });
  const provider = { ...providerIn(options.group, 'Cluster', { ProviderConfig: 'Cluster' }), migrate };
  const namespaced =
    serverOf &&
    providerIn(twinGroupOf(options.group), 'Namespaced', {
      ProviderConfig: 'Namespaced',
      ClusterProviderConfig: 'Cluster',
    });
  return <Parameters extends z.ZodObject, Seen extends Observed>(
    definition: ResourceShape<Parameters> & Operations<Session, z.output<Parameters>, Seen>,
  ): ManagedKind => ({
    ...kindOn(provider, definition, definition),
    twin: namespaced && kindOn(namespaced, definition, twinShapeOf(definition)),
  });
}

export const withTwins = (kinds: readonly ManagedKind[]): ManagedKind[] => [
  ...kinds,
  ...kinds.flatMap(({ twin }) => twin ?? []),
];

export const configKindsOf = (kinds: readonly ManagedKind[]): CustomKind[] => [
  ...new Set(kinds.flatMap(({ provider }) => provider.configKinds)),
];
