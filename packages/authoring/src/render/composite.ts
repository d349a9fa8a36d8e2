import { claimCrdOf, compositeCrdOf } from '@leafward/definition';
import { asStored, overlay, servedSchema } from '@leafward/functions';
import {
  compositeRefOf,
  digRecord,
  digString,
  groupOf,
  hasLabels,
  inheritedFrom,
  type Kind,
  LABEL,
  type Labels,
  labelOf,
  type Manifest,
  machineryOf,
  nameProblem,
  sameKind,
  UserError,
} from '@leafward/model';
import type { CompositionSpec, XrdSpec } from '@leafward/model/api';
import { describeAt, type Located, readManifests } from '../files/manifests.ts';
import { isXrd, xrdSpecOf } from '../files/typed.ts';
import type { RenderOptions } from './options.ts';

/** The one object of a file that fits. Examples often keep others beside it, such as a Secret. */
export function onlyOne(path: string, wanted: string, fits: (object: Manifest) => boolean): Located {
  const all = readManifests(path);
  const [first, second] = all.filter(({ object }) => fits(object));
  if (second) throw new UserError(`${second.where()}: a second ${wanted}, where one is expected`);
  if (first) return first;
  const found = [...new Set(all.map(({ object }) => `${object.kind} (${object.apiVersion})`))];
  throw new UserError(
    `${all[0]?.where() ?? path}: holds no ${wanted}${found.length > 0 ? `, but ${found.join(', ')}` : ''}`,
  );
}

/** The composite that a cluster would hold for the user's composite or claim. */
export function readComposite(
  options: RenderOptions,
  composition: Manifest,
  { compositeTypeRef: type }: CompositionSpec,
) {
  const defines = (object: Manifest) =>
    isXrd(object) && digString(object, 'spec', 'names', 'kind') === type.kind;
  const xrd = options.xrd ? onlyOne(options.xrd, `XRD of ${type.kind}`, defines) : undefined;
  const spec = xrd && xrdSpecOf(xrd);
  // Without an XRD a claim is known by the custom that XDatabase or CompositeDatabase stands behind Database.
  const claimKind = spec ? spec.claimNames?.kind : type.kind.replace(/^(X|Composite)/, '');
  const given = onlyOne(
    options.resource,
    `${type.kind} (${type.apiVersion}) or claim of it${spec ? '' : ' (--xrd names the kind of a claim)'}`,
    (object) =>
      sameKind(object, type) ||
      (groupOf(object) === groupOf(type) && object.kind.toLowerCase() === claimKind?.toLowerCase()),
  );
  const { name } = given.object.metadata;
  const problem = name ? nameProblem(name) : 'is required';
  if (problem) throw new UserError(describeAt(given, ['metadata', 'name'], problem));
  const isClaim = given.object.kind !== type.kind;
  const selector = digRecord(machineryOf(given.object), 'compositionSelector', 'matchLabels');
  const warnings = hasLabels(composition, selector as Labels | undefined)
    ? []
    : [describeAt(given, ['spec'], 'its compositionSelector does not match this Composition')];

  let object = given.object;
  if (xrd && spec) {
    const schema = servedSchema((isClaim ? claimCrdOf : compositeCrdOf)(xrd.object, spec), object);
    if (!schema)
      throw new UserError(describeAt(given, ['apiVersion'], 'the XRD does not serve this version'));
    const { stored, unknown } = asStored(object, schema);
    warnings.push(
      ...unknown.map((path) => describeAt(given, path, 'dropped, since the XRD has no such field')),
    );
    object = stored;
  }
  const composite = isClaim ? compositeOf(object, type) : { ...object, ...type };
  return { composite, live: asControlled(composite, composition, spec), warnings };
}

function compositeOf(claim: Manifest, type: Kind): Manifest {
  const { name, namespace = 'default' } = claim.metadata;
  const { spec, ...marks } = inheritedFrom({ ...claim, metadata: { ...claim.metadata, namespace } });
  return { ...type, metadata: { name: compositeRefOf(claim)?.name ?? name, ...marks }, spec };
}

/** With what the controller adds before it composes. */
function asControlled(composite: Manifest, composition: Manifest, xrd: XrdSpec | undefined): Manifest {
  const { name, uid } = composite.metadata;
  const metadata = { labels: { [LABEL.composite]: labelOf(composite, LABEL.composite) || name } };
  const compositionRef = { name: composition.metadata.name };
  if (xrd && xrd.scope !== 'LegacyCluster') {
    return overlay(composite, { metadata, spec: { crossplane: { compositionRef } } }) as Manifest;
  }
  const namespace = digString(composition, 'spec', 'writeConnectionSecretsToNamespace');
  const secret = uid && namespace && { spec: { writeConnectionSecretToRef: { name: uid, namespace } } };
  return [composite, { metadata, spec: xrd ? { compositionRef } : {} }].reduce(
    overlay,
    secret || {},
  ) as Manifest;
}
