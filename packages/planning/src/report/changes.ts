import { isXrd } from '@leafward/authoring/files/typed';
import {
  CRD,
  dig,
  isBuiltInKind,
  isRecord,
  type KubeObject,
  keyOf,
  type Manifest,
  refKey,
  refOf,
  SECRET,
  sameKind,
  versionOf,
} from '@leafward/model';
import { COMPOSITION, XRD } from '@leafward/model/api';
import { type Change, type FieldDiff, type TreeChanges, worstFirst } from '../document.ts';
import type { Result } from '../simulate/run.ts';
import type { Member, Tree } from '../simulate/simulation.ts';
import { conceal, redactorOf } from './conceal.ts';
import { agreed, diffFields, LATER, shownPartOf, withWholeItems } from './fields.ts';

/** The part of `value` that is in `stated` too. */
function statedPart(value: unknown, stated: unknown): unknown {
  if (Array.isArray(value) && Array.isArray(stated))
    return value.map((it, i) => statedPart(it, stated[i] ?? it));
  if (!isRecord(value) || !isRecord(stated)) return value;
  const fields = Object.keys(value).filter((field) => dig(stated, field) !== undefined);
  return Object.fromEntries(fields.map((field) => [field, statedPart(value[field], stated[field])]));
}

/** The API server allots these only when it stores a Service. */
const ALLOTTED = /\b(clusterIPs?|nodePort|healthCheckNodePort)$/;

function withAllottedLater(diff: FieldDiff, manifest: Manifest | undefined): FieldDiff {
  const { after, ...rest } = diff;
  const isAllotted = manifest?.kind === 'Service' && after !== undefined && ALLOTTED.test(diff.field);
  return isAllotted && !JSON.stringify(manifest.spec).includes(JSON.stringify(after))
    ? { ...rest, later: true }
    : diff;
}

/** How the object ends up. `others` are what it might be instead, for all that the plan knows. */
function changeOf(
  result: Result,
  object: KubeObject,
  others: readonly (Manifest | undefined)[],
): Change | undefined {
  const before = result.world.storedOf(object);
  const manifest = result.writer.manifestAt(keyOf(object));
  const options = { isInstance: !!result.apis.of(object), isNew: !before };
  const [shown, ...alternatives] = [object, ...others].flatMap((it) =>
    it ? [shownPartOf(it, options)] : [],
  );
  const after = alternatives.reduce<unknown>(agreed, shown);
  // Kubernetes' own kinds have more defaults than anyone wants to read.
  const stated = !before && manifest && isBuiltInKind(object) ? statedPart(after, manifest) : after;
  const fields = diffFields(before ? shownPartOf(before, options) : {}, stated).map((it) =>
    withAllottedLater(it, manifest),
  );
  if (before && fields.length === 0) return undefined;
  const name = others.reduce<unknown>(
    (known, it) => agreed(known, it?.metadata.name ?? known),
    object.metadata.name,
  );
  return {
    outcome: before ? 'changed' : 'created',
    object: { ...refOf(object), name: name === LATER ? '' : object.metadata.name },
    fields,
  };
}

/** The same member in a second simulation. */
function counterpartIn(second: Result | undefined, tree: Tree, key: string, { role }: Member) {
  const members = second?.trees.get(refKey(tree.root))?.members;
  if (!second || !members) return undefined;
  const [other = key] = members.has(key) ? [] : ([...members].find(([, it]) => it.role === role) ?? []);
  return second.world.at(other);
}

/** What happens in one tree. What differs in the `second` simulation is known only later. */
export function changesOfTree(first: Result, second: Result | undefined, tree: Tree): TreeChanges {
  const { world, early, applied, setting } = first;
  // Crossplane 1.x, which has no XRD of v2, picks names at random.
  const drawsNames =
    tree.engine === 'Crossplane' &&
    !setting.cluster.catalog.resources.some((it) => sameKind(it, XRD) && versionOf(it) === 'v2');
  const obstacles = [...tree.obstacles.values()].flat();
  const objects: unknown[] = [];
  const written = [...tree.members].flatMap(([key, member]): Change[] => {
    const object = world.at(key);
    if (!object) return [];
    for (const it of [object, world.storedOf(object)]) objects.push(it?.kind === 'Secret' ? it : it?.spec);
    const isLate = !early.has(key);
    const soon = isLate ? world.storedOf(object) : early.get(key);
    const change = changeOf(first, object, [
      soon === object ? undefined : soon,
      counterpartIn(second, tree, key, member),
    ]);
    const later = isLate || tree.isOpenEnded || undefined;
    if (!change) return [];
    const isUnnamed = drawsNames && change.outcome === 'created' && object.metadata.generateName;
    const ref = isUnnamed ? { ...change.object, name: '' } : change.object;
    return [{ ...change, object: ref, resource: member.resource, note: member.note, later }];
  });
  const secrets = applied.flatMap(({ manifest, before }) =>
    sameKind(manifest, SECRET) ? [manifest, before] : [],
  );
  const concealment = {
    redactor: redactorOf([...objects, ...secrets], tree.redactors),
    hidesOldTexts: tree.hasHiddenSecrets,
  };
  const changes = [...tree.departures, ...obstacles, ...written.sort(byPlace)];
  return {
    object: tree.root,
    engine: tree.engine,
    changes: worstFirst(changes).map((it) => conceal(it, concealment)),
  };
}

/** From the top down. */
const byPlace = (a: Change, b: Change): number => (a.resource ?? '').localeCompare(b.resource ?? '', 'en');

/** What happens to the files' own objects, but for the claims and composites that have a tree. */
export function changesOfFiles(result: Result): Change[] {
  const { applied, apis, trees, world } = result;
  const members = [...trees.values()].flatMap((tree) => [...tree.members.keys()].map((key) => world.at(key)));
  const secrets = members.filter((it) => it?.kind === 'Secret').flatMap((it) => [it, world.storedOf(it)]);
  const redactor = redactorOf(
    [...secrets, ...applied.flatMap(({ manifest, before }) => [manifest, before])],
    [...trees.values()].flatMap(({ redactors }) => redactors.slice(0, 2)),
  );
  return applied.flatMap(({ manifest, after, refusal, droppedBy }): Change | Change[] => {
    if (droppedBy) {
      const note = `${droppedBy} no longer has it. It stays in effect until you delete it`;
      return { outcome: 'released', object: refOf(manifest), note };
    }
    if (refusal) return conceal({ outcome: 'refused', object: refOf(manifest), note: refusal }, { redactor });
    const change = after && !apis.of(after) ? changeOf(result, after, []) : undefined;
    return change ? conceal(abridged(change, manifest), { redactor }) : [];
  });
}

/** The fields of a new API or template are those of its file, and there are hundreds. Its effects say more. */
function abridged(change: Change, manifest: Manifest): Change {
  if (!isXrd(manifest) && !sameKind(manifest, COMPOSITION) && !sameKind(manifest, CRD)) return change;
  return {
    ...change,
    fields: change.outcome === 'created' ? undefined : withWholeItems(change.fields ?? []),
  };
}
