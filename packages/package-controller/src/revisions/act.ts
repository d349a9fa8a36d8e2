import { ApiError, type Client, isStale, StaleError } from '@leafward/core';
import { claimCrdOf, compositeCrdOf, xrdProblems } from '@leafward/definition';
import {
  CRD,
  describe,
  type KubeObject,
  keyOf,
  type Manifest,
  refOf,
  sameKind,
  UserError,
} from '@leafward/model';
import { MRD, XRD } from '@leafward/model/api';
import { isXrd } from '@leafward/teardown';
import pMap from 'p-map';
import type { Shared } from '../context.ts';
import { crdSpecOf } from '../definitions/decide.ts';
import { isActiveMrd } from '../state/definitions.ts';
import { stateAnnotation, stateOf } from '../state/revision.ts';
import { fingerprintOf } from './decide/installed.ts';
import { specPatchFor, type Write } from './decide/objects.ts';
import type { Observed, Plan } from './decide/plan.ts';

const CONCURRENCY = 10;

export type Result = Readonly<{
  revision: KubeObject;
  /** What the package has installed, after the writes. */
  objects: readonly KubeObject[];
  refusals: readonly string[];
}>;

const subjectOf = (write: Write): Manifest =>
  'create' in write ? write.create : 'delete' in write ? write.delete : write.object;

async function perform(client: Client, write: Write): Promise<KubeObject | undefined> {
  if ('create' in write) return client.create(write.create);
  if ('patch' in write) return client.mergePatch(write.object, write.patch);
  await client.delete(write.delete);
  return undefined;
}

/** The CRDs that would follow from a definition. Only with these does the API server judge its schemas. */
function crdsFor(definition: KubeObject): Manifest[] {
  if (sameKind(definition, MRD))
    return isActiveMrd(definition)
      ? [{ ...CRD, metadata: definition.metadata, spec: crdSpecOf(definition) }]
      : [];
  if (!isXrd(definition)) return [];
  const { spec } = XRD.parse(definition);
  const [problem] = xrdProblems(definition, spec);
  if (problem) throw new UserError(problem);
  return [compositeCrdOf(definition, spec), claimCrdOf(definition, spec) ?? []].flat();
}

async function rehearse({ runtime: { client }, store }: Shared, write: Write): Promise<undefined> {
  // An object that only changes its owner has been accepted before.
  if (
    'delete' in write ||
    ('patch' in write && Object.keys(write.patch).every((field) => field === 'metadata'))
  )
    return;
  const ref = refOf(subjectOf(write));
  const stored = await client.dryRun(
    ref,
    'create' in write ? { type: 'create', body: write.create } : { type: 'merge', body: write.patch },
  );
  for (const {
    metadata: { name },
    spec,
  } of crdsFor(stored)) {
    const [live, crd] = [store.cache(CRD).get(name), { ...CRD, metadata: { name }, spec }];
    await client.dryRun(
      refOf(crd),
      live ? { type: 'merge', body: specPatchFor(crd, live) ?? {} } : { type: 'create', body: crd },
    );
  }
}

/** An object that is refused does not stop the others. Any other failure is thrown once all writes have ended. */
async function writeAll(shared: Shared, { writes }: Plan, { objects: before, isInCharge }: Observed) {
  const objects = new Map(before.map((object) => [keyOf(object), object]));
  const [refusals, failures]: [string[], unknown[]] = [[], []];
  const attempt = async (write: Write) => {
    const subject = subjectOf(write);
    try {
      if (!isInCharge) return await rehearse(shared, write);
      const written = await perform(shared.runtime.client, write);
      if (written) objects.set(keyOf(subject), written);
      else objects.delete(keyOf(subject));
    } catch (error) {
      const isRefusal =
        error instanceof ApiError
          ? error.code < 500 && error.code !== 429
          : !isInCharge && error instanceof UserError;
      if (isRefusal && error instanceof Error) refusals.push(`${describe(subject)}: ${error.message}`);
      else failures.push(error);
    }
  };
  await pMap(writes, attempt, { concurrency: CONCURRENCY });
  if (failures.length > 0) throw failures[0];
  return { objects: [...objects.values()], refusals: refusals.sort() };
}

/** Two packages that want the same objects would otherwise each get some of them, and neither could be installed. */
async function writeAlone(shared: Shared, plan: Plan, observed: Observed, beingWritten: Set<string>) {
  const names = observed.isInCharge ? plan.writes.map((write) => keyOf(subjectOf(write))) : [];
  if (names.some((name) => beingWritten.has(name)))
    throw new StaleError('another package is writing the same objects');
  for (const name of names) beingWritten.add(name);
  try {
    return await writeAll(shared, plan, observed);
  } finally {
    for (const name of names) beingWritten.delete(name);
  }
}

/** `beingWritten` has the keys of the objects that other revisions are writing just now. */
export async function act(
  shared: Shared,
  plan: Plan,
  observed: Observed,
  beingWritten: Set<string>,
): Promise<Result> {
  const { client } = shared.runtime;
  const { pkg, isInCharge } = observed;
  const add = (manifest: Manifest) =>
    client.create(manifest).catch((error) => (isStale(error) ? undefined : Promise.reject(error)));
  await Promise.all(plan.dependencies.map(add));
  const { objects, refusals } = await writeAlone(shared, plan, observed, beingWritten);

  // Others may have written its status or its owners meanwhile.
  const latest = shared.store.get(keyOf(observed.revision));
  const { uid, generation } = observed.revision.metadata;
  const revision =
    latest?.metadata.uid === uid && latest.metadata.generation === generation ? latest : observed.revision;
  const installed =
    isInCharge && plan.completes && refusals.length === 0 && fingerprintOf(pkg, revision, objects);
  if (!installed || installed === stateOf(revision).installed) return { revision, objects, refusals };
  const annotations = stateAnnotation({
    ...stateOf(revision),
    installed,
    keptVersions: plan.completes.keptVersions,
  });
  return { revision: await client.mergePatch(revision, { metadata: { annotations } }), objects, refusals };
}
