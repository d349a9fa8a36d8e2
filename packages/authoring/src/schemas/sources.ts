import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { claimCrdOf, compositeCrdOf } from '@leafward/definition';
import { CRD, dig, digString, groupOf, type Manifest, once, sameKind, UserError } from '@leafward/model';
import { parseYaml } from '@leafward/model/yaml';
import { parseReference } from '@leafward/xpkg/reference';
import { up } from 'empathic/find';
import { filesAt, type Located, manifestsOf, readYaml } from '../files/manifests.ts';
import { isXrd, xrdSpecOf } from '../files/typed.ts';
import type { SchemaSource } from './catalog.ts';
import { type KindSchema, kindsOfCrd, kindsOfOpenApi } from './kinds.ts';

export type SchemaOptions = Readonly<{
  /** Files, directories, packages and registry references. */
  schemas?: readonly string[];
  cluster?: boolean;
  kubeconfig?: string;
  context?: string;
}>;

const inGroup = (kinds: readonly KindSchema[], group: string) =>
  kinds.filter((kind) => groupOf(kind) === group);

function byGroup(load: SchemaSource['kindsOf']): SchemaSource['kindsOf'] {
  const loaded = new Map<string, Promise<readonly KindSchema[]>>();
  return (group) => once(loaded, group, () => load(group));
}

/** The group of a CRD must have a dot. */
const isReserved = (group: string) => !group.includes('.');

let builtInKinds: Promise<KindSchema[]> | undefined;

const KUBERNETES: SchemaSource = {
  name: 'Kubernetes 1.34',
  async kindsOf(group) {
    if (!isReserved(group) && !group.endsWith('.k8s.io')) return [];
    builtInKinds ??= import('./kubernetes.json', { with: { type: 'json' } }).then((it) =>
      kindsOfOpenApi(it.default),
    );
    return inGroup(await builtInKinds, group);
  },
  owns: (group, kinds) => isReserved(group) || kinds.length > 0,
};

const LEAFWARD: SchemaSource = {
  name: 'Leafward',
  kindsOf: byGroup(async (group) => {
    const dir = up('crds', { cwd: fileURLToPath(new URL('.', import.meta.url)) }) ?? 'crds';
    const files = readdirSync(dir).filter((file) => file.replace(/^[^.]*\./, '') === `${group}.yaml`);
    return files.flatMap((file) => readYaml(join(dir, file))).flatMap(({ value }) => kindsOfCrd(value));
  }),
  // Crossplane has more kinds in the groups that the two share.
  owns: (group) => /(^|\.)leafward\.dev$/.test(group),
};

function kindsDefinedBy(at: Located): KindSchema[] {
  if (sameKind(at.object, CRD)) return kindsOfCrd(at.object);
  if (!isXrd(at.object)) return [];
  const spec = xrdSpecOf(at);
  return [compositeCrdOf, claimCrdOf].flatMap((crdOf) => kindsOfCrd(crdOf(at.object, spec)));
}

const sourceOf = (name: string, kinds: readonly KindSchema[]): SchemaSource => ({
  name,
  kindsOf: async (group) => inGroup(kinds, group),
});

/** The CRDs and XRDs among these objects. Of two for one kind the last counts, as it would when they are applied. */
export const definedAmong = (objects: readonly Located[]): SchemaSource =>
  sourceOf('its definition among these files', objects.toReversed().flatMap(kindsDefinedBy));

async function openPackage(name: string): Promise<SchemaSource> {
  const { readPackage } = await import('@leafward/xpkg');
  // A provider's CRDs can be tens of megabytes, so only those that mention the group are parsed.
  const documents = (await readPackage(name)).split(/^(?=---\s)/m);
  const file = `${name}: package.yaml`;
  return {
    name: `the package ${name}`,
    kindsOf: byGroup(async (group) => {
      if (isReserved(group)) return [];
      const parsed = documents
        .filter((text) => text.includes(group))
        .flatMap((text) => parseYaml(text, file));
      return inGroup(
        parsed.flatMap((document) => manifestsOf(document, file)).flatMap(kindsDefinedBy),
        group,
      );
    }),
  };
}

/** A Provider or a Configuration stands for its package. */
const packageOf = (object: Manifest) =>
  groupOf(object) === 'pkg.crossplane.io' && object.kind !== 'Function'
    ? digString(object, 'spec', 'package')
    : undefined;

const isRegistryReference = (name: string): boolean => !existsSync(name) && !!parseReference(name);

export async function openSchemas(name: string): Promise<SchemaSource[]> {
  if (isRegistryReference(name) || /\.(xpkg|tar)$/.test(name) || existsSync(join(name, 'oci-layout')))
    return [await openPackage(name)];
  const documents = filesAt(name).flatMap((file) => readYaml(file).map((document) => ({ file, document })));
  const objects = documents.flatMap(({ file, document }) =>
    dig(document.value, 'kind') ? manifestsOf(document, file) : [],
  );
  const kinds = [
    ...objects.flatMap(kindsDefinedBy),
    ...documents.flatMap(({ document }) =>
      dig(document.value, 'openapi') ? kindsOfOpenApi(document.value) : [],
    ),
  ];
  const packages = objects.flatMap(({ object }) => packageOf(object) ?? []);
  if (kinds.length + packages.length === 0)
    throw new UserError(`${name}: holds no CRD, XRD, Provider, Configuration or OpenAPI document`);
  return [sourceOf(name, kinds), ...(await Promise.all(packages.map(openPackage)))];
}

/** What the options name, and then what Leafward knows by itself. */
export async function schemaSources(options: SchemaOptions): Promise<SchemaSource[]> {
  const given = await Promise.all((options.schemas ?? []).map(openSchemas));
  const usesCluster = options.cluster || options.kubeconfig || options.context;
  const cluster = usesCluster ? [await (await import('./cluster.ts')).clusterSchemas(options)] : [];
  return [...given.flat(), ...cluster, LEAFWARD, KUBERNETES];
}
