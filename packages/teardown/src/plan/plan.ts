import {
  ANNOTATION,
  annotationOf,
  claimRefOf,
  describe,
  isClaim,
  isComposite,
  isDeleting,
  type KubeObject,
  keyOf,
  listSome,
  membersOf,
  type ObjectRef,
  pendingStepsOf,
  refOf,
  refsBeneath,
} from '@leafward/model';
import { graceOf, isReleasedComposite } from '@leafward/model/api';
import { indexBy } from '../collections.ts';
import { type Fate, fateOf, outlivesOwner } from '../fate.ts';
import type { Edge } from '../order/edge.ts';
import { isPartOfPackage } from '../packages/relations.ts';
import { warningsForPackage } from '../packages/removal.ts';
import { linksIn } from '../situation.ts';
import type { Snapshot } from '../snapshot.ts';
import { describeKey, resourceNameOf, shortNameOf } from '../tree.ts';
import { type Finding, rootCausesOf } from '../why/finding.ts';
import { opaqueFinalizersOf } from '../why/own.ts';
import { explainAll } from '../why/why.ts';
import { warningsForUsersOf } from './affected.ts';
import { type Departure, type Run, type Simulated, simulate } from './simulate.ts';

export type PlannedOutcome = Fate | 'released' | 'blocked';

export type Planned = Readonly<{
  object: ObjectRef;
  uid: string;
  /** The composition resource name; `outer/inner` through a nested composite. */
  resource?: string;
  outcome: PlannedOutcome;
  /** What its owner waits for before it deletes it. */
  after: readonly string[];
  note?: string;
  /** It is released only until its grace ends. */
  hasGrace?: boolean;
}>;

/** A `before-delete` resource, which is made and has to finish before its composite deletes anything. */
export type PlannedStep = Readonly<{
  object: ObjectRef;
  /** As in `Planned`. */
  resource: string;
  /** The composite whose step it is, and what that calls it. */
  owner: Readonly<{ object: ObjectRef; uid: string; name: string }>;
  /** The index of the first wave that waits for it. */
  wave: number;
  note: string;
}>;

export type Plan = Readonly<{
  object: ObjectRef;
  engine: 'Leafward' | 'Crossplane';
  /** The API server would turn the delete down, and nothing would change. */
  refused: boolean;
  waves: readonly (readonly Planned[])[];
  steps: readonly PlannedStep[];
  /** What would stay, and the root causes of that. */
  blocked: readonly Planned[];
  causes: readonly Finding[];
  warnings: readonly string[];
  /** Those of the warnings that say what the plan could not read. */
  incomplete: readonly string[];
}>;

export const resourcePathOf = (snapshot: Snapshot, object: KubeObject): string | undefined =>
  snapshot
    .lineageOf(object)
    .slice(1)
    .flatMap((member) => resourceNameOf(member) ?? [])
    .join('/') || undefined;

function graceNoteOn(snapshot: Snapshot, object: KubeObject): string | undefined {
  // A claim releases its composite, and a composite without a claim its resources.
  const composite = snapshot.ownerOf(object) ?? object;
  const xrd = snapshot.definitionOf(composite)?.xrd;
  const steps = pendingStepsOf(composite).map(({ name }) => name);
  const after = steps.length > 0 ? ` after the before-delete step ${listSome(steps)}` : '';
  return (
    xrd && `keeps running for ${annotationOf(xrd, ANNOTATION.deleteGrace)}, and is then torn down${after}`
  );
}

function noteOn(snapshot: Snapshot, { object, released, hasGrace }: Departure): string | undefined {
  if (hasGrace) return graceNoteOn(snapshot, object);
  if (released) return outlivesOwner(object) ? 'outlives its owner' : 'has another owner';
  const finalizers = opaqueFinalizersOf(object);
  return finalizers.length > 0 ? `waits for finalizer ${finalizers.join(', ')}` : undefined;
}

function plannedStep(snapshot: Snapshot, { owner, step, wave }: Run): PlannedStep {
  const { name, ref, outlives } = step;
  const path = resourcePathOf(snapshot, snapshot.at(keyOf(owner)) ?? owner);
  return {
    object: ref,
    resource: path ? `${path}/${name}` : name,
    owner: { object: refOf(owner), uid: owner.metadata.uid, name },
    wave,
    note: `has to finish first, and is then ${outlives ? 'kept' : 'deleted with the rest'}`,
  };
}

/** What would have had a grace, or has one now, if it were not for the delete of its namespace or its XRD. */
function forfeitedGraces(snapshot: Snapshot, target: KubeObject, { waves }: Simulated): string[] {
  const hasGrace = (object: KubeObject) => {
    const definition = isComposite(object) && snapshot.isLeafwards(object) && snapshot.definitionOf(object);
    return definition
      ? graceOf(definition, object, undefined)
      : isReleasedComposite(object) && !isDeleting(object);
  };
  const inside = new Set(snapshot.contentsOf(target).filter(hasGrace).map(keyOf));
  const names = waves.flat().flatMap(({ object }) => (inside.has(keyOf(object)) ? describe(object) : []));
  return names.length > 0 ? [`the delete of ${describe(target)} leaves no grace for ${listSome(names)}`] : [];
}

const describeUnrendered = ({ owner, step }: Run) =>
  `the teardown of ${describe(owner)} would stop at the before-delete step ${step.name}, which could not be rendered so far`;

const describeHazard = ({ from, to, via }: Edge) =>
  `${describeKey(to)} is deleted while ${describeKey(from)} needs it (${via})`;

/** Where Crossplane would take something away from under its dependent. */
function hazardsOf(snapshot: Snapshot, { waves }: Simulated): string[] {
  const waveOf = new Map(waves.flatMap((wave, i) => wave.map(({ object }) => [keyOf(object), i] as const)));
  const unordered = waves
    .flat()
    .filter(({ object }) => isComposite(object) && !snapshot.isLeafwards(object))
    .flatMap(({ object }) => linksIn(snapshot, object).map(({ edge }) => edge));
  return unordered
    .filter(({ source }) => source !== 'usage' && source !== 'guard')
    .filter(({ from, to }) => (waveOf.get(to) ?? Number.NaN) <= (waveOf.get(from) ?? waves.length))
    .map(describeHazard);
}

/** A composed resource that is deleted by hand waits for nobody. */
function siblingsNeeding(snapshot: Snapshot, target: KubeObject): string[] {
  const owner = snapshot.ownerOf(target);
  if (!owner || isComposite(target)) return [];
  const links = linksIn(snapshot, owner).filter(({ to }) => to === keyOf(target));
  return links.map(({ edge }) => describeHazard(edge));
}

function gapsOf(snapshot: Snapshot, { waves, left }: Simulated): string[] {
  const { unlisted } = snapshot.surveyed;
  const hidden = [...waves.flat().map(({ object }) => object), ...left].filter((object) =>
    refsBeneath(object).some((ref) => snapshot.isHidden(ref) && !snapshot.faultOf(ref)),
  );
  return [
    ...hidden.map(
      (object) =>
        `the plan is incomplete: you may not read all that lies beneath ${describe(object)}, which goes too`,
    ),
    ...(unlisted.length > 0 ? [`the plan leaves out what you may not list: ${listSome(unlisted)}`] : []),
    ...snapshot.unreadable.map(
      ({ kind, message }) => `the plan leaves out objects of kind ${kind}, which cannot be read: ${message}`,
    ),
  ];
}

function warningsOf(snapshot: Snapshot, target: KubeObject, simulated: Simulated): string[] {
  const { end } = simulated;
  const former = snapshot.ownerOf(target) ?? snapshot.get(claimRefOf(target));
  const parent = former && end.at(keyOf(former));
  const [hold] = isDeleting(target) ? [] : snapshot.holdsOn(target);
  return [
    ...(hold
      ? [
          `the delete of ${describe(target)} is refused until the others are gone, and must then be sent again: ${hold.cause}`,
        ]
      : []),
    ...(parent && !isDeleting(parent)
      ? [`${describe(parent)} would make a new ${target.kind} in its place`]
      : []),
    ...gapsOf(snapshot, simulated),
    ...forfeitedGraces(snapshot, target, simulated),
    ...simulated.runs.filter(({ step }) => step.unrendered).map(describeUnrendered),
    ...siblingsNeeding(snapshot, target),
    ...warningsForUsersOf(end, target),
    ...warningsForPackage(snapshot, target),
    ...hazardsOf(snapshot, simulated),
  ];
}

/** What deleting the object would do. */
export const planDelete = (snapshot: Snapshot, target: KubeObject, foreground: boolean): Plan =>
  planOf(snapshot, target, simulate(snapshot, target, foreground));

/** A plan for each of several objects that are deleted together, so that one's going can free another. */
export function planDeleteOfAll(
  snapshot: Snapshot,
  targets: readonly KubeObject[],
  foreground: boolean,
): Plan[] {
  const simulated = simulate(snapshot, targets, foreground);
  const originOf = (object: KubeObject) => simulated.origins.get(keyOf(object));
  const waves = simulated.waves.map((wave) => indexBy(wave, ({ object }) => originOf(object)));
  const left = indexBy(simulated.left, originOf);
  const runs = indexBy(simulated.runs, ({ owner }) => originOf(owner));
  return targets.map((target) => {
    const key = keyOf(target);
    const before = (end: number) =>
      waves.slice(0, end).flatMap((wave) => (wave.has(key) ? [wave.get(key) ?? []] : []));
    return planOf(snapshot, target, {
      ...simulated,
      waves: before(waves.length),
      runs: (runs.get(key) ?? []).map((run) => ({ ...run, wave: before(run.wave).length })),
      left: left.get(key) ?? [],
    });
  });
}

function planOf(snapshot: Snapshot, target: KubeObject, simulated: Simulated): Plan {
  const { waves, dependents, end, left } = simulated;
  const nameOf = (key: string) => {
    const object = snapshot.at(key);
    return object ? shortNameOf(object) : describeKey(key);
  };
  const planned = (moved: KubeObject, outcome: PlannedOutcome, note?: string): Planned => {
    const object = snapshot.at(keyOf(moved)) ?? moved;
    const { uid } = object.metadata;
    const after = [...new Set(dependents.get(uid)?.map(({ from }) => nameOf(from)))].sort();
    return { object: refOf(object), uid, resource: resourcePathOf(snapshot, object), outcome, after, note };
  };
  const departed = (departure: Departure) => ({
    ...planned(
      departure.object,
      departure.released
        ? 'released'
        : isPartOfPackage(departure.object)
          ? 'removed'
          : fateOf(departure.object),
      noteOn(snapshot, departure),
    ),
    hasGrace: departure.hasGrace,
  });

  const refused = left.some((object) => keyOf(object) === keyOf(target) && !isDeleting(object));
  const staying = refused ? [] : new Set(left.flatMap((object) => membersOf(end.treeOf(object))));
  const involved = [target, ...waves.flat().map(({ object }) => object)];
  const isCrossplanes = (object: KubeObject) =>
    !snapshot.isLeafwards(object) && (object === target || isClaim(object) || isComposite(object));
  return {
    object: refOf(target),
    engine: involved.some(isCrossplanes) ? 'Crossplane' : 'Leafward',
    refused,
    waves: waves.map((wave) => wave.map(departed)),
    steps: simulated.runs.map((run) => plannedStep(snapshot, run)),
    blocked: [...staying].map((object) => planned(object, 'blocked')),
    causes: explainAll(end, left).flatMap(rootCausesOf),
    warnings: refused ? [] : warningsOf(snapshot, target, simulated),
    incomplete: refused ? [] : gapsOf(snapshot, simulated),
  };
}
