import { asStored, type Composer, overlay, type Surroundings } from '@leafward/functions';
import {
  ANNOTATION,
  annotationOf,
  digArray,
  digRecord,
  groupOf,
  hasLabels,
  isOwnedBy,
  type KubeObject,
  keyOf,
  LABEL,
  machineryOf,
  refOf,
  sameKind,
  sha256,
} from '@leafward/model';
import { COMPOSITION } from '@leafward/model/api';
import { corpusCase } from '../composition/corpus.ts';
import { Unresolved } from '../rig/selectors.ts';
import { atProviderOf } from './at-provider.ts';
import { resolveReferences } from './references.ts';

const PASSES = 10;
const READY = [{ type: 'Ready', status: 'True', reason: 'Available' }];

/**
 * What a case of the corpus becomes in a cluster, without one: composed again and again, while a pretended
 * provider names things and resolves selectors. `uses` holds the dependencies that this provider knows of.
 */
export async function provisionOffline(composer: Composer, name: string) {
  const { xrds, compositions, required: extra, example } = corpusCase(name);
  const objects = new Map<string, KubeObject>();
  const uses = new Set<string>();
  const faults = new Set<string>();

  function store(manifest): KubeObject {
    const xrd = xrds.find(
      ({ spec }) => spec.group === groupOf(manifest) && spec.names.kind === manifest.kind,
    );
    const schema = digRecord(digArray(xrd, 'spec', 'versions')[0], 'schema', 'openAPIV3Schema');
    const defaults = schema ? asStored(manifest, schema).stored : {};
    const uid = sha256(keyOf(manifest)).slice(0, 32);
    const object = overlay(overlay(objects.get(keyOf(manifest)) ?? defaults, manifest), {
      metadata: { uid },
    });
    objects.set(keyOf(object), object);
    return object;
  }

  const surroundings: Surroundings = {
    requiredResources: async ({ matchName, matchLabels, ...kind }) =>
      [...extra, ...objects.values()].filter(
        (it) =>
          sameKind(it, kind) &&
          hasLabels(it, matchLabels) &&
          (matchName ?? it.metadata.name) === it.metadata.name,
      ),
    requiredSchema: async () => undefined,
    secret: async () => ({}),
    installedFunction: async () => ({}),
  };

  function compositionFor(object: KubeObject) {
    const { compositionSelector, compositionRef } = machineryOf(object);
    const fitting = compositions.filter(({ spec }) => sameKind(spec.compositeTypeRef, object));
    const isChosen = (it) =>
      compositionRef
        ? it.metadata.name === compositionRef.name
        : hasLabels(it, compositionSelector?.matchLabels);
    return fitting.find(isChosen) ?? fitting[0];
  }

  async function compose(composite: KubeObject, composition) {
    const observed = (object) => ({ object, connectionDetails: {} });
    const children = digArray(composite, 'spec', 'resourceRefs').flatMap(
      (ref) =>
        [...objects.values()].find(
          (it) => isOwnedBy(it, composite) && it.kind === ref.kind && it.metadata.name === ref.name,
        ) ?? [],
    );
    const { spec } = COMPOSITION.parse(composition);
    const secret = spec.writeConnectionSecretsToNamespace && {
      name: composite.metadata.uid,
      namespace: spec.writeConnectionSecretsToNamespace,
    };
    const input = overlay(secret ? { spec: { writeConnectionSecretToRef: secret } } : {}, composite);
    const composed = await composer.compose(
      { composite: observed(input), resources: children.map(observed), composition: spec },
      surroundings,
    );
    if (!composed.ok) return faults.add(composed.message);
    const resourceRefs = [...composed.resources.values()].map(({ object }) => refOf(store(object)));
    store(
      overlay(overlay(input, composed.composite), { spec: { resourceRefs }, status: { conditions: READY } }),
    );
  }

  function provide(object: KubeObject) {
    const { kind, metadata } = object;
    // EC2 assigns IDs. Elsewhere the object's name is the external name.
    const assigned = groupOf(object).startsWith('ec2.')
      ? `${kind.toLowerCase()}-0${metadata.uid.slice(0, 16)}`
      : metadata.name;
    const id = annotationOf(object, ANNOTATION.externalName) ?? assigned;
    const atProvider = atProviderOf(object, id, compositions);
    const named = store(
      overlay(object, {
        metadata: { annotations: { [ANNOTATION.externalName]: id } },
        status: { atProvider, conditions: READY },
      }),
    );
    const others = [...objects.values()].filter((other) => other !== named);
    const used = [];
    try {
      store({ ...named, spec: resolveReferences(object.spec, object, others, (other) => used.push(other)) });
      for (const other of used) uses.add(`${keyOf(object)} ${keyOf(other)}`);
    } catch (error) {
      if (!(error instanceof Unresolved)) throw error;
    }
  }

  const type = compositions[0].spec.compositeTypeRef;
  const { name: claimName, namespace = 'default' } = example.metadata;
  const isClaim = example.kind !== type.kind;
  const rootName = isClaim ? `${claimName}-x7k2p` : claimName;
  const claimLabels = isClaim && { [LABEL.claimName]: claimName, [LABEL.claimNamespace]: namespace };
  const { writeConnectionSecretToRef: _, ...spec } = example.spec ?? {};
  const root = store({
    ...type,
    metadata: {
      ...example.metadata,
      name: rootName,
      namespace: isClaim ? undefined : example.metadata.namespace,
      labels: { ...example.metadata.labels, ...claimLabels, [LABEL.composite]: rootName },
    },
    spec: isClaim ? { ...spec, claimRef: { ...refOf(example), namespace } } : example.spec,
  });
  for (let pass = 0; pass < PASSES; pass++) {
    faults.clear();
    for (const object of objects.values()) {
      const composition = keyOf(object) === keyOf(root) ? compositions[0] : compositionFor(object);
      if (composition) await compose(object, composition);
      else if (
        /\.(aws|azure|gcp|helm|kubernetes|nop)\.(crossplane|upbound)\.io$/.test(`.${groupOf(object)}`) &&
        object.kind !== 'ProviderConfig'
      )
        provide(object);
    }
  }
  return { objects: [...objects.values()], uses, faults: [...faults] };
}
