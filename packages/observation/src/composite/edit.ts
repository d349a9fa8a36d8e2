import {
  addsOrRemovesFields,
  authoredPartOf,
  type Children,
  type Edit,
  type Nested,
  pendingEdit,
  type Rendered,
  wantedKeysOf,
} from '@leafward/composition';
import type { Composed } from '@leafward/functions';
import {
  ANNOTATION,
  annotationOf,
  claimRefOf,
  controllerOf,
  isClaim,
  isComposite,
  type KubeObject,
  keyOf,
  readChildren,
} from '@leafward/model';
import type { Context } from './context.ts';
import { servedObject } from './relatives.ts';
import type { Render } from './render.ts';

/** Also true under a composite that another shard runs, or Crossplane. */
const isComposed = (object: KubeObject): boolean =>
  controllerOf(object) !== undefined && annotationOf(object, ANNOTATION.resourceName) !== undefined;

/** Caches keep no `managedFields`, so this reads, and only if they could matter. */
async function authoredEdit(
  { managersOf }: Context,
  edit: Edit,
  composite: KubeObject,
  claim: KubeObject | undefined,
): Promise<Edit> {
  if (!managersOf || !addsOrRemovesFields(edit)) return edit;
  const read = async (object: KubeObject) => ({ object, managers: await managersOf(object) });
  const [ofComposite, ofClaim] = await Promise.all([read(composite), claim && read(claim)]);
  return authoredPartOf(edit, { composite: ofComposite, claim: ofClaim });
}

/** Finds out what a pending edit of the spec does. That takes two more renders, so only if a prune may hang on it. */
export async function observeEdit(
  context: Context,
  composite: KubeObject,
  { owned }: Children,
  composed: Composed,
  effectOf: Render['effectOf'],
): Promise<Pick<Rendered, 'claim' | 'isNested' | 'nested' | 'effect'>> {
  const { definition, lookup } = context;
  const withComposite = async (child: KubeObject): Promise<Nested> => ({
    child,
    composite: isClaim(child) ? (await readChildren(child, (ref) => lookup.composed(ref)))[0] : child,
  });
  const nested = await Promise.all(owned.filter((it) => isClaim(it) || isComposite(it)).map(withComposite));
  const claim = await servedObject(context, claimRefOf(composite));
  const isNested = isComposed(claim ?? composite);
  const wanted = wantedKeysOf(composed);
  const matters = nested.length > 0 || owned.some((child) => !wanted.has(keyOf(child)));
  const pending = matters ? pendingEdit({ definition, composite, isNested }) : undefined;
  const edit = pending && !isNested ? await authoredEdit(context, pending, composite, claim) : pending;
  return { claim, isNested, nested, effect: edit && (await effectOf(edit)) };
}
