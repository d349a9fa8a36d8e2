// Picks the composite, its Composition and its XRD out of the files that `render` is given.
import { digString, groupKindOf, type Manifest, nameProblem, sameKind, UserError } from '@leafward/model';
import { describeAt, type Located } from '../files/manifests.ts';
import { isComposition, isXrd } from '../files/typed.ts';
import { isTooLarge, OBJECT_TOO_LARGE } from './compose.ts';
import type { RenderOptions } from './options.ts';
import { type Composition, Platform } from './platform.ts';

export type Inputs = Readonly<{
  platform: Platform;
  /** The composite or the claim, as it is written. */
  given: Located;
  composite: Manifest;
  composition: Composition;
}>;

function holdsNo(path: string, wanted: string, all: readonly Located[]): UserError {
  const found = [...new Set(all.map(({ object }) => `${object.kind} (${object.apiVersion})`))];
  return new UserError(
    `${all[0]?.where() ?? path}: holds no ${wanted}${found.length > 0 ? `, but ${found.join(', ')}` : ''}`,
  );
}

/** A composite that cannot be created is not worth rendering. */
export function checkGiven(given: Located): void {
  const { name } = given.object.metadata;
  const problem = name ? nameProblem(name) : 'is required';
  if (problem) throw new UserError(describeAt(given, ['metadata', 'name'], problem));
  if (isTooLarge(given.object)) throw new UserError(describeAt(given, [], OBJECT_TOO_LARGE));
}

export function readInputs(options: RenderOptions, read: (path: string | undefined) => Located[]): Inputs {
  const compositions = read(options.composition).filter(({ object }) => isComposition(object));
  if (compositions.length === 0) throw holdsNo(options.composition, 'Composition', read(options.composition));
  const platform = Platform.of([...compositions, ...read(options.xrd).filter(({ object }) => isXrd(object))]);
  const types = platform.compositions.map(({ spec }) => spec.compositeTypeRef);
  const named = (kinds: typeof types) =>
    [...new Set(kinds.map((it) => `${it.kind} (${it.apiVersion})`))].join(', ');

  // Examples often keep other objects beside the composite, such as a Secret.
  const [first, second] = read(options.resource).flatMap((given) => {
    const meant = platform.compositeTypeOf(given.object);
    const type = meant && types.find((it) => sameKind(it, meant));
    return type ? { given, type } : [];
  });
  const wanted = `${named(types)} or claim of it${options.xrd ? '' : ' (--xrd names the kind of a claim)'}`;
  if (second) throw new UserError(`${second.given.where()}: a second ${wanted}, where one is expected`);
  if (options.xrd && !(first ? [first.type] : types).some((type) => platform.apiOf(type)))
    throw holdsNo(
      options.xrd,
      `XRD of ${(first ? [first.type] : types).map(groupKindOf).join(' or ')}`,
      read(options.xrd),
    );
  if (!first) throw holdsNo(options.resource, wanted, read(options.resource));

  const { given, type } = first;
  checkGiven(given);
  if (options.xrd && !platform.schemaOf(given.object))
    throw new UserError(describeAt(given, ['apiVersion'], 'the XRD does not serve this version'));
  const composite = platform.compositeOf(given.object, type);
  const candidates = platform.compositionsOf(type);
  const composition = candidates.length > 1 ? platform.select(composite) : candidates[0];
  if (typeof composition === 'object') return { platform, given, composite, composition };
  const names = candidates.map(({ object }) => digString(object, 'metadata', 'name')).join(', ');
  throw new UserError(describeAt(given, ['spec'], `${composition}, but ${options.composition} has ${names}`));
}
