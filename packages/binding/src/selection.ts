import {
  filterEntries,
  hasLabels,
  isCaughtUp,
  type JsonObject,
  type SelectionFields,
  sameJson,
  UserError,
} from '@leafward/model';
import { type Catalog, select } from '@leafward/model/api';
import type { Step } from './plan.ts';
import type { Pair } from './spec.ts';

// The composite chooses the Composition and its revision, and the claim mirrors that choice. A field that the claim
// has passes down again, so each field needs a rule for which side has the last word.

const fieldsOf = ({ claim, composite }: Pair): [own: SelectionFields, theirs: SelectionFields] => [
  claim.spec ?? {},
  (composite?.spec as SelectionFields | undefined) ?? {},
];

function isManual(pair: Pair): boolean {
  const [own, theirs] = fieldsOf(pair);
  const policy = own.compositionUpdatePolicy ?? theirs.compositionUpdatePolicy;
  return (policy ?? pair.definition.spec.defaultCompositionUpdatePolicy) === 'Manual';
}

/** A claim that merely lacks its reference, as after `kubectl replace`, keeps its Composition. */
export function choosesAgain(pair: Pair, catalog: Catalog): boolean {
  const [own, theirs] = fieldsOf(pair);
  if (own.compositionRef || !theirs.compositionRef || pair.definition.spec.enforcedCompositionRef)
    return false;
  const chosen = catalog.composition(theirs.compositionRef.name);
  return chosen !== undefined && !hasLabels(chosen, own.compositionSelector?.matchLabels);
}

/** What a composite that is yet to be made will choose. Recording that with its name saves the claim a write. */
function expectedSelection(pair: Pair, catalog: Catalog): SelectionFields {
  const { definition, claim, compositeName: name } = pair;
  if (isManual(pair)) return {};
  const spec = { ...claim.spec, compositionRevisionRef: undefined };
  try {
    return select(definition, { ...definition.composite, metadata: { name }, spec }, catalog).record;
  } catch (error) {
    // The composite will meet the same obstacle, and report it.
    if (error instanceof UserError) return {};
    throw error;
  }
}

/** The fields that the claim takes from its composite. */
export function mirroredSelection(pair: Pair, catalog: Catalog, isChoosingAgain: boolean): JsonObject {
  const { enforcedCompositionRef, defaultCompositionRevisionSelector } = pair.definition.spec;
  const [own, chosen] = fieldsOf(pair);
  const theirs = pair.composite ? chosen : expectedSelection(pair, catalog);
  const takesRef = enforcedCompositionRef || !(own.compositionRef || isChoosingAgain);
  // Only the default comes up. The composite's own would undo the removal of a selector from the claim.
  const takesDefault = theirs.compositionRevisionSelector && !own.compositionRevisionSelector;
  const mirrored = {
    compositionRef: takesRef ? theirs.compositionRef : undefined,
    compositionRevisionRef: isManual(pair) ? undefined : theirs.compositionRevisionRef,
    compositionRevisionSelector: takesDefault ? defaultCompositionRevisionSelector : undefined,
  };
  return filterEntries<unknown>(mirrored, (_, value) => value !== undefined);
}

/** The fields of the claim's spec that do not pass down. */
export const withheldSelection = (pair: Pair): string[] => [
  ...(pair.definition.spec.enforcedCompositionRef ? ['compositionRef'] : []),
  ...(isManual(pair) ? [] : ['compositionRevisionRef']),
];

/** The fields that pass down only because they came up. Their coming and going changes nothing. */
export const echoedSelection = ({ claim, definition }: Pair): string[] =>
  sameJson(claim.spec?.compositionRevisionSelector, definition.spec.defaultCompositionRevisionSelector)
    ? ['compositionRef', 'compositionRevisionSelector']
    : ['compositionRef'];

/** An apply cannot drop what the composite's controller has written too. */
export function dropOldSelection(pair: Pair, isChoosingAgain: boolean): Step[] {
  const [own, theirs] = fieldsOf(pair);
  const wanted = own.compositionRevisionSelector;
  const oldLabels = Object.keys(theirs.compositionRevisionSelector?.matchLabels ?? {}).filter(
    (key) => wanted && wanted.matchLabels?.[key] === undefined,
  );
  const matchLabels = Object.fromEntries(oldLabels.map((key) => [key, null]));
  const spec = {
    ...(isChoosingAgain && { compositionRef: null }),
    ...(oldLabels.length > 0 && { compositionRevisionSelector: { matchLabels } }),
  };
  return pair.composite && Object.keys(spec).length > 0
    ? [{ do: 'patch', object: pair.composite, patch: { spec } }]
    : [];
}

/** Why the mirroring overwrites what the claim's author has set. Afterwards the claim shows no trace of that. */
export function overruledSelection(pair: Pair, isChoosingAgain: boolean): string[] {
  const { claim, composite, definition } = pair;
  const { enforcedCompositionRef: enforced, defaultCompositionRef } = definition.spec;
  const [own, theirs] = fieldsOf(pair);
  const wasBound = (claim.status?.observedGeneration ?? 0) > 0;
  const wasEdited = composite
    ? wasBound && isCaughtUp(composite) && !isCaughtUp(claim)
    : !claim.spec?.resourceRef;
  const messages: string[] = [];
  if (enforced && own.compositionRef && own.compositionRef.name !== enforced.name)
    messages.push(`compositionRef: the XRD enforces Composition ${enforced.name}`);
  const chosen = theirs.compositionRef?.name;
  const asksForDefault = !(enforced || own.compositionRef || own.compositionSelector || isChoosingAgain);
  if (asksForDefault && wasBound && chosen && chosen !== defaultCompositionRef?.name)
    messages.push(
      `compositionRef: Composition ${chosen} was chosen earlier, and stays. Name another to move`,
    );
  const named = own.compositionRevisionRef?.name;
  if (wasEdited && named && named !== theirs.compositionRevisionRef?.name && !isManual(pair))
    messages.push(
      'compositionRevisionRef: it is set automatically. To pin a revision, set compositionUpdatePolicy to Manual',
    );
  return messages;
}
