import { checkObject } from '@leafward/authoring/schemas/check-object';
import { type DryRun, digestsOf, type FieldSet, isApplied, planMerge } from '@leafward/core';
import { fieldName } from '@leafward/functions';
import {
  applyMergePatch,
  describe,
  dig,
  digRecord,
  type JsonObject,
  type KubeObject,
  keyOf,
  type Manifest,
  mergePatchBetween,
  NAMESPACE,
  refKey,
  sameJson,
} from '@leafward/model';
import type { Listings } from '../cluster/listings.ts';
import type { World } from '../cluster/world.ts';
import type { Remarks } from '../remarks.ts';
import type { DryRuns, Trial, Verdict } from './dry-runs.ts';
import { applied, contentOf, fieldSetOf } from './local.ts';

export type Intent = Readonly<{
  manifest: Manifest;
  live: KubeObject | undefined;
  /** A controller's apply or merge, or a merge patch as it is given. */
  how: 'apply' | 'merge' | Readonly<{ patch: JsonObject }>;
  manager: string;
  /** The part of the manifest whose change is worth an apply. */
  tracked?: Manifest;
  names?: readonly string[];
  isStrict?: boolean;
  /** It holds a stand-in for what a provider will report, which the API server would judge wrongly. */
  isGuess?: boolean;
}>;

export type Outcome = Readonly<{ object?: KubeObject; isChanged: boolean; refusal?: string }>;

type Sources = Readonly<{
  world: World;
  listings: Listings;
  dryRuns: DryRuns;
  incomplete: Remarks;
  warnings: Remarks;
}>;

/** The request that the write sends, or undefined if it is known to change nothing. */
function requestFor(
  intent: Intent,
  stored: KubeObject | undefined,
  digests: ReturnType<typeof digestsOf>,
): DryRun | undefined {
  const { manifest, how, manager: fieldManager, isStrict } = intent;
  const request = (type: DryRun['type'], body: JsonObject) => ({ type, body, fieldManager, isStrict });
  if (!stored) return request('create', manifest);
  if (typeof how === 'object') return request('merge', how.patch);
  if (how === 'apply')
    return isApplied(stored, manifest, fieldManager, digests) ? undefined : request('apply', manifest);
  const patch = planMerge(manifest, digests, stored);
  // The digests differ from object to object, and are no part of the plan.
  const metadata = { ...digRecord(patch, 'metadata'), annotations: manifest.metadata.annotations };
  return patch && request('merge', { ...patch, metadata });
}

/** Writes to the copy of the cluster what the API server says that it would store. */
export class PlannedWriter {
  /** By key: the last write, and the content that it gave. */
  readonly #last = new Map<string, Readonly<{ manifest: Manifest; content: Manifest; refusal?: string }>>();

  constructor(private readonly sources: Sources) {}

  /** What was last asked of the object. */
  manifestAt(key: string): Manifest | undefined {
    return this.#last.get(key)?.manifest;
  }

  async write(intent: Intent): Promise<Outcome> {
    const { world } = this.sources;
    const { manifest, live } = intent;
    const key = keyOf(manifest);
    const last = live && this.#last.get(key);
    if (last && sameJson(last.manifest, manifest))
      return { object: live, isChanged: false, refusal: last.refusal };

    // Only the stored object can be tried, so a second write is tried in place of the first.
    const stored = world.storedOf(live);
    const digests = digestsOf(manifest, intent.tracked);
    const request = requestFor(intent, stored, digests);
    if (!request && !last) return { object: live, isChanged: false };
    const untouched = stored && contentOf(world.asServed(stored));
    const verdict =
      request &&
      (await this.#judge(intent, {
        manifest,
        stored,
        request,
        names: intent.names,
        fieldNames: digests.names,
      }));
    const before = last?.content ?? untouched;
    if (verdict?.is === 'refused') {
      if (before) this.#last.set(key, { manifest, content: before, refusal: verdict.cause });
      return { object: live, isChanged: false, refusal: verdict.cause };
    }

    const current = world.at(key);
    if (!live && current)
      return { isChanged: false, refusal: `metadata.name: ${describe(manifest)} is another composite's too` };
    const content = verdict?.content ?? untouched ?? manifest;
    this.#last.set(key, { manifest, content });
    if (!current || !before) return { object: world.put(content), isChanged: true };
    const patch = mergePatchBetween(before, content);
    return patch
      ? { object: world.put(applyMergePatch(current, patch)), isChanged: true }
      : { object: current, isChanged: false };
  }

  async #judge(intent: Intent, trial: Trial): Promise<Exclude<Verdict, { is: 'unknown' }>> {
    const { world, dryRuns, incomplete, warnings } = this.sources;
    const { manifest } = trial;
    const namespace = world.at(refKey({ ...NAMESPACE, name: manifest.metadata.namespace ?? '' }));
    const schema = world.kinds.plannedSchemaOf(manifest);
    if (intent.isGuess) return { is: 'accepted', content: this.#withoutServer(trial) };
    if (schema || (namespace && !world.storedOf(namespace))) {
      const why = schema ? 'its schema' : 'its namespace';
      warnings.add(`not tried against admission, since ${why} is part of this change`, describe(manifest));
      const content = this.#withoutServer(trial);
      const cause =
        schema && (await newViolation(content, trial.stored && world.asServed(trial.stored), schema));
      return cause ? { is: 'refused', cause } : { is: 'accepted', content };
    }
    const verdict = await dryRuns.judge(trial);
    if (verdict.is !== 'unknown') return verdict;
    incomplete.add(`no dry run shows whether the write is accepted: ${verdict.cause}`, describe(manifest));
    return { is: 'accepted', content: this.#withoutServer(trial) };
  }

  #withoutServer({ stored, request }: Trial): Manifest {
    const { world, listings } = this.sources;
    const isWriters = (entry: unknown) =>
      dig(entry, 'manager') === request.fieldManager && !dig(entry, 'subresource');
    const owned = stored && digRecord(listings.managersOf(stored).find(isWriters), 'fieldsV1');
    // A null in a merge patch removes its field.
    const dropped = request.type === 'apply' ? (owned as FieldSet | undefined) : fieldSetOf(request.body);
    return contentOf(world.asServed(applied(stored, request.body, dropped) as Manifest));
  }
}

/** What the schema has against the object. Like the API server, it lets be what was wrong before. */
export async function newViolation(object: Manifest, before: Manifest | undefined, schema: JsonObject) {
  const faultsOf = async (it: Manifest) =>
    (await checkObject(contentOf(it), schema))
      .filter(({ type }) => type !== 'unchecked')
      .map(({ path, cause }) => `${fieldName(path)}: ${cause}`);
  const old = before ? await faultsOf(before) : [];
  return (await faultsOf(object)).filter((fault) => !old.includes(fault)).join('; ') || undefined;
}
