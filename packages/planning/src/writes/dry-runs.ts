import { ApiError, type Client, type DryRun, describeRefusal, hasCode } from '@leafward/core';
import {
  applyMergePatch,
  groupKindOf,
  type JsonObject,
  type KubeObject,
  keyOf,
  type Manifest,
  mergePatchBetween,
  once,
  refOf,
} from '@leafward/model';
import type { Listings } from '../cluster/listings.ts';
import { signatureOf } from '../names.ts';
import {
  type Differences,
  differencesOf,
  ownershipOf,
  translated,
  translation,
  Varieties,
} from './likeness.ts';
import { contentOf } from './local.ts';

export type Trial = Readonly<{
  manifest: Manifest;
  /** Undefined if the write creates. */
  stored: KubeObject | undefined;
  request: DryRun;
  /** A digest of the names of the manifest's fields, since an apply drops those that are missing. */
  fieldNames?: string;
  /** Those of the object and of its tree. Without them, the write gets a dry run of its own. */
  names?: readonly string[];
}>;

export type Verdict =
  | Readonly<{ is: 'accepted'; content: Manifest }>
  | Readonly<{ is: 'refused'; cause: string }>
  /** The API server would not say. */
  | Readonly<{ is: 'unknown'; cause: string }>;

type Sample = Readonly<{ trial: Trial; differences: Differences; verdict: Promise<Verdict> }>;

/** A refusal of the user, which says nothing about the controller's own write. */
const LACKS_RIGHTS =
  /cannot (create|patch|update) resource|attempting to grant RBAC|cannot set blockOwnerDeletion/;

function verdictOn(error: unknown, { manifest, stored }: Trial): Verdict {
  if (!(error instanceof ApiError) || error.code === 401) throw error;
  const kind = groupKindOf(manifest).replace(/\.$/, '');
  if (error.code === 403 && LACKS_RIGHTS.test(error.message))
    return { is: 'unknown', cause: `you may not ${stored ? 'patch' : 'create'} ${kind}` };
  if (/does not support dry run/.test(error.message))
    return { is: 'unknown', cause: 'an admission webhook does not support dry runs' };
  // An apply of a mistyped field is answered with a 500.
  const isFault = error.code >= 429 && !/failed to create typed patch/.test(error.message);
  // A fault's message may quote the object, and only a refusal's is searched for secret values.
  return isFault || (stored && hasCode(error, 404))
    ? { is: 'unknown', cause: `the API server answered with ${error.code}` }
    : { is: 'refused', cause: describeRefusal(error, manifest) };
}

/** Asks the API server what writes would do: once for each distinct change in a namespace, however many make it. */
export class DryRuns {
  /** The keys of the objects that were judged by the dry run of another. */
  readonly shared = new Set<string>();
  readonly #classes = new Map<string, Readonly<{ varieties: Varieties; samples: Map<string, Sample> }>>();

  constructor(
    private readonly client: Client,
    private readonly listings: Listings,
    private readonly runsEach: boolean,
  ) {}

  async judge(trial: Trial): Promise<Verdict> {
    const { manifest, stored, request } = trial;
    const names = this.runsEach ? undefined : trial.names;
    const differences = differencesOf(stored, request.body);
    const signature = JSON.stringify([
      manifest.apiVersion,
      manifest.kind,
      request.type,
      differences.paths,
      signatureOf(differences.values, names ?? []),
      names ? undefined : keyOf(manifest),
      stored && trial.fieldNames,
      stored && ownershipOf(this.listings.managersOf(stored), request.fieldManager ?? ''),
    ]);
    const { varieties, samples } = once(this.#classes, signature, () => ({
      varieties: new Varieties(),
      samples: new Map<string, Sample>(),
    }));
    const variety = `${manifest.metadata.namespace} ${varieties.of(contentOf(stored ?? manifest))}`;
    const sample = once(samples, variety, () => ({ trial, differences, verdict: this.#send(trial) }));
    const verdict = await sample.verdict;
    if (sample.trial === trial) return verdict;
    // A name that is taken says nothing about other names.
    if (verdict.is === 'refused' && /already exists/.test(verdict.cause)) return this.#send(trial);
    if (keyOf(sample.trial.manifest) !== keyOf(manifest)) this.shared.add(keyOf(manifest));
    return carriedOver(verdict, sample, trial, differences);
  }

  async #send(trial: Trial): Promise<Verdict> {
    try {
      const result = await this.client.dryRun(refOf(trial.manifest), trial.request);
      return { is: 'accepted', content: contentOf(result) };
    } catch (error) {
      return verdictOn(error, trial);
    }
  }
}

const startOf = ({ stored }: Trial): JsonObject => (stored ? contentOf(stored) : {});

const effects = new WeakMap<Verdict, JsonObject>();

/** The verdict on the sample, as it would read for the other write. */
function carriedOver(verdict: Verdict, sample: Sample, trial: Trial, differences: Differences): Verdict {
  if (verdict.is !== 'accepted') {
    const [theirs, ours] = [sample.trial, trial].map(({ manifest }) => `"${manifest.metadata.name}"`);
    return { ...verdict, cause: verdict.cause.replaceAll(theirs ?? '', () => ours ?? '') };
  }
  const effect = once(
    effects,
    verdict,
    () => mergePatchBetween(startOf(sample.trial), verdict.content) ?? {},
  );
  const patch = translated(effect, translation(sample.differences, differences));
  return { is: 'accepted', content: applyMergePatch(startOf(trial), patch) as Manifest };
}
