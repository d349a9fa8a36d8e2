import { describeAt, type Located } from '@leafward/authoring/files/manifests';
import { isXrd, xrdSpecOf } from '@leafward/authoring/files/typed';
import { byCompositionName, named, UnknownKindError } from '@leafward/core';
import { xrdProblems } from '@leafward/definition';
import { newRevision, contentOf as revisionContentOf } from '@leafward/definition/revisions';
import {
  ANNOTATION,
  annotationOf,
  applyMergePatch,
  CRD,
  describe,
  dig,
  type KubeObject,
  keyOf,
  type Manifest,
  NAMESPACE,
  sameJson,
  sameKind,
} from '@leafward/model';
import {
  COMPOSITION,
  COMPOSITION_REVISION,
  COMPOSITION_ROLLOUT,
  CONFIGURATION,
  historyOf,
  PROVIDER,
  revisionNumberOf,
  rolloutSettingsOf,
  rolloutsIn,
} from '@leafward/model/api';
import pMap from 'p-map';
import type { Simulation } from '../simulate/simulation.ts';
import { upgradeOf } from './configuration.ts';
import { crdsOf } from './inputs.ts';
import { patchFrom, wayToApply } from './kubectl.ts';

/** An object that the files name, and what became of it. */
export type Applied = Readonly<{
  manifest: Manifest;
  before?: KubeObject;
  /** Undefined if it is refused, or stays as it is. */
  after?: KubeObject;
  refusal?: string;
  /** The image of the package that no longer has it. */
  droppedBy?: string;
}>;

type Input = Located & Readonly<{ isPackaged?: boolean }>;

const CONCURRENCY = 8;

/** Why an XRD that the API server takes would still not become an API. */
async function definitionProblem({ setting }: Simulation, input: Located): Promise<string | undefined> {
  const problems = xrdProblems(input.object, xrdSpecOf(input));
  if (problems.length > 0) return problems.join('; ');
  for (const crd of crdsOf(input)) {
    const manifest = { ...crd, metadata: { name: crd.metadata.name } };
    const request = { type: 'apply', body: manifest, fieldManager: 'leafward' } as const;
    const verdict = await setting.dryRuns.judge({ manifest, stored: undefined, request });
    if (verdict.is === 'refused') return verdict.cause;
  }
  return undefined;
}

async function applyOne(simulation: Simulation, input: Input): Promise<Applied> {
  const { world, writer, setting, incomplete } = simulation;
  const { object: manifest } = input;
  const { name, namespace } = manifest.metadata;
  const refused = (cause: string) => ({ manifest, refusal: describeAt(input, [], cause) });
  if ((await world.kinds.findServed(manifest))?.apiVersion !== manifest.apiVersion)
    return refused(new UnknownKindError(manifest).message);
  const live = (await world.synced(manifest, named(name, namespace))).get(name, namespace);
  const gap = world.gapAt(keyOf(manifest));
  if (gap) {
    incomplete.add(gap.message, describe(manifest));
    return { manifest };
  }
  const before = world.storedOf(live);
  // A package's objects are replaced whole.
  const way = input.isPackaged
    ? { how: { patch: patchFrom({ spec: before?.spec }, manifest) }, manager: 'leafward' }
    : wayToApply(manifest, before, before ? setting.listings.managersOf(before) : []);
  const { object, isChanged, refusal } = await writer.write({ manifest, live, isStrict: true, ...way });
  const problem = isChanged && isXrd(manifest) ? await definitionProblem(simulation, input) : undefined;
  if (problem && before) world.put(before);
  else if (problem) world.remove(keyOf(manifest));
  const cause = refusal ?? problem;
  return cause ? refused(cause) : { manifest, before, after: isChanged ? object : undefined };
}

/** Makes the Composition's content its newest revision, as the revision controller would. */
async function revise({ world, newestRevisions, warnings }: Simulation, composition: KubeObject) {
  const { name } = composition.metadata;
  const history = historyOf(name, (await world.synced(COMPOSITION_REVISION)).find(byCompositionName, name));
  const [newest] = history;
  const content = revisionContentOf(composition);
  const known = history.find((it) => sameJson(revisionContentOf(it), content));
  const revision = newest ? revisionNumberOf(newest) + 1 : 1;
  const made = newRevision(composition, history, revision);
  const { ownerReferences } = made.metadata;
  const manifest = known
    ? applyMergePatch(known, { metadata: { ownerReferences }, spec: { revision } })
    : made;
  newestRevisions.set(name, world.put(manifest).metadata.name);
  const stages = annotationOf(composition, ANNOTATION.rollout);
  const settings = rolloutSettingsOf(composition);
  if ('problem' in settings) warnings.add(`its rollouts halt: ${settings.problem}`, describe(composition));
  if (!newest || known === newest) return;
  if (rolloutsIn((await world.synced(COMPOSITION_ROLLOUT)).get(name)).paused)
    warnings.add('its rollouts are paused, and the plan shows what follows a resume', describe(composition));
  if (stages && !('problem' in settings))
    warnings.add(
      `it rolls out in stages (${stages}), and the plan shows the end of them`,
      describe(composition),
    );
}

const isDefinition = ({ object }: Located) => isXrd(object) || sameKind(object, CRD);

/** Applies the files to the copy of the cluster: first what the others need in order to exist. */
export async function applyFiles(simulation: Simulation, inputs: readonly Located[]): Promise<Applied[]> {
  const { world, warnings } = simulation;
  const applyAll = (some: readonly Input[]) =>
    pMap(some, (input) => applyOne(simulation, input), { concurrency: CONCURRENCY });
  const isFirst = ({ object }: Located) => sameKind(object, CONFIGURATION) || sameKind(object, NAMESPACE);

  const first = await applyAll(inputs.filter(isFirst));
  const configurations = first.filter(({ manifest }) => sameKind(manifest, CONFIGURATION));
  const upgrades = await Promise.all(configurations.map((it) => upgradeOf(simulation, it)));
  const packaged = upgrades.flatMap(({ contents }) => contents.map((it) => ({ ...it, isPackaged: true })));
  const rest = [...packaged, ...inputs.filter((it) => !isFirst(it))];

  const definitions = await applyAll(rest.filter(isDefinition));
  for (const { before, after } of definitions) {
    const [old = [], planned = []] = [before, after].map(
      (object) => object && crdsOf({ object, where: () => describe(object) }),
    );
    for (const [i, crd] of planned.entries()) if (!sameJson(old[i]?.spec, crd.spec)) world.kinds.define(crd);
  }
  const others = await applyAll(rest.filter((it) => !isDefinition(it)));
  for (const { before, after } of others) {
    if (after && sameKind(after, COMPOSITION)) await revise(simulation, after);
    if (
      after &&
      sameKind(after, PROVIDER) &&
      dig(before, 'spec', 'package') !== dig(after, 'spec', 'package')
    )
      warnings.add("the plan knows neither this version's kinds nor what its code does", describe(after));
  }
  return [...first, ...definitions, ...others, ...upgrades.flatMap(({ dropped }) => dropped)];
}
