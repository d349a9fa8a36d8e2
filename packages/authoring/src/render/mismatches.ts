// Inputs that render can work with, but that a cluster would never bring together.
import {
  ANNOTATION,
  annotationOf,
  controllerOf,
  describe,
  digRecord,
  hasLabels,
  type Labels,
  machineryOf,
  sameKind,
} from '@leafward/model';
import { describeAt, type Located } from '../files/manifests.ts';
import type { Inputs } from './inputs.ts';
import type { RenderOptions } from './options.ts';

type Mismatch = string | false | undefined;

function selectionMismatch({ platform, given, composite, composition }: Inputs): Mismatch {
  const selector = digRecord(machineryOf(composite), 'compositionSelector', 'matchLabels');
  if (!hasLabels(composition.object, selector as Labels | undefined))
    return describeAt(given, ['spec'], 'its compositionSelector does not match this Composition');
  const selected = platform.select(composite);
  if (typeof selected === 'string')
    return describeAt(given, ['spec'], `${selected}, not ${composition.object.metadata.name}`);
  const fields = machineryOf(composite);
  const { enforcedCompositionRef, defaultCompositionRef } = platform.apiOf(composite)?.xrd.spec ?? {};
  const isChosen = fields.compositionRef || selector || enforcedCompositionRef || defaultCompositionRef;
  return (
    !isChosen &&
    platform.compositionsOf(composite).length > 1 &&
    describeAt(
      given,
      ['spec'],
      `chooses none of several Compositions, so the first by name is used: ${composition.object.metadata.name}`,
    )
  );
}

function typeMismatches({ platform, given, composition }: Inputs): Mismatch[] {
  const { apiVersion } = composition.spec.compositeTypeRef;
  const api = platform.apiOf(given.object);
  const { namespace } = given.object.metadata;
  const isNamespaced = api?.xrd.spec.scope === 'Namespaced';
  if (!api)
    return [
      given.object.apiVersion !== apiVersion &&
        describeAt(given, ['apiVersion'], `the Composition is for ${apiVersion}`),
    ];
  return [
    api.compositeType.apiVersion !== apiVersion &&
      describeAt(
        composition,
        ['spec', 'compositeTypeRef', 'apiVersion'],
        `must name the XRD's referenceable version, ${api.compositeType.apiVersion}`,
      ),
    !api.isClaim &&
      !isNamespaced &&
      !!namespace &&
      describeAt(given, ['metadata', 'namespace'], 'the XRD says that this kind has no namespace'),
    !api.isClaim &&
      isNamespaced &&
      !namespace &&
      describeAt(given, ['metadata'], 'has no namespace, but the XRD says that this kind has one'),
  ];
}

function observedMismatches(
  { composite }: Inputs,
  observed: readonly Located[],
  wanted: ReadonlySet<string>,
): Mismatch[] {
  const { name, namespace, uid } = composite.metadata;
  const seen = new Set<string | undefined>();
  return observed.map((at) => {
    const resourceName = annotationOf(at.object, ANNOTATION.resourceName) ?? '';
    const owner = controllerOf(at.object);
    // A claim's composite has a suffix in a cluster.
    const isOwn =
      !owner ||
      (sameKind(owner, composite) &&
        (uid && owner.uid ? owner.uid === uid : `${owner.name}-`.startsWith(`${name}-`)));
    const isRepeated = seen.has(resourceName);
    seen.add(resourceName);
    if (!isOwn)
      return describeAt(
        at,
        ['metadata', 'ownerReferences'],
        `belongs to another composite than ${describe(composite)}`,
      );
    if (namespace && at.object.metadata.namespace !== namespace)
      return describeAt(at, ['metadata', 'namespace'], `is not the composite's, ${namespace}`);
    if (isRepeated) return describeAt(at, [], `a second observed resource is named "${resourceName}"`);
    return (
      !wanted.has(resourceName) &&
      describeAt(
        at,
        [],
        `the observed resource "${resourceName}" is not composed, so a cluster would prune it`,
      )
    );
  });
}

function functionMismatches(
  { composition }: Inputs,
  options: RenderOptions,
  functions: readonly Located[],
): Mismatch[] {
  const used = (composition.spec.pipeline ?? []).map(({ functionRef }) => functionRef.name);
  const declared = functions
    .filter(({ object }) => object.kind === 'Function')
    .map(({ object }) => object.metadata.name);
  return [
    ...[...(options.function?.keys() ?? [])].map(
      (name) => !used.includes(name) && `--function ${name}: no step of the Composition uses it`,
    ),
    ...used.map(
      (name, index) =>
        !!options.functions &&
        !declared.includes(name) &&
        !options.function?.has(name) &&
        describeAt(
          composition,
          ['spec', 'pipeline', index, 'functionRef'],
          `${options.functions} has no Function ${name}`,
        ),
    ),
  ];
}

export function mismatches(
  inputs: Inputs,
  options: RenderOptions,
  others: Readonly<{
    observed: readonly Located[];
    functions: readonly Located[];
    wanted: ReadonlySet<string>;
  }>,
): string[] {
  return [
    ...typeMismatches(inputs),
    selectionMismatch(inputs),
    ...observedMismatches(inputs, others.observed, others.wanted),
    ...functionMismatches(inputs, options, others.functions),
  ].filter((mismatch): mismatch is string => !!mismatch);
}
