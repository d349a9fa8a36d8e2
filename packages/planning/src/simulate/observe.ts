import { ApiError, UnreachableError } from '@leafward/core';
import type { Composer } from '@leafward/functions';
import {
  claimRefOf,
  digString,
  groupKindOf,
  keyOf,
  messageOf,
  NAMESPACE,
  parseKey,
  refKey,
  SECRET,
  selectionOf,
  UserError,
} from '@leafward/model';
import { COMPOSITION_REVISION, FUNCTION } from '@leafward/model/api';
import type { Context } from '@leafward/observation/composite/context';
import { Lookup } from '@leafward/observation/composite/lookup';
import { type Observation, observe } from '@leafward/observation/composite/observe';
import { render } from '@leafward/observation/composite/render';
import type { Api } from './apis.ts';
import { withoutRenames } from './crossplane.ts';
import { namesAsInput, readsOf } from './reads.ts';
import type { Place, Running } from './simulation.ts';

/** What came of observing a composite. A `failure` is one that the controller would have too. */
export type Sight = Readonly<{
  context: Context;
  isCrossplane: boolean;
  /** All that it looked at. */
  topics: ReadonlySet<string>;
  observed?: Observation;
  failure?: string;
  /** Why the plan cannot tell what the controller would see. */
  doubts: readonly string[];
  /** Without these the render is still worth showing. */
  lesserDoubts: readonly string[];
}>;

const LESSER_KINDS = [SECRET, NAMESPACE, FUNCTION].map(groupKindOf);
const isLesser = (topic: string) =>
  LESSER_KINDS.includes(parseKey(topic).groupKind) || topic.startsWith('FunctionRevision.');

/** Functions run here, since a command cannot reach their pods. */
function composerFor({ setting, world }: Running, isCrossplane: boolean): Composer {
  const composer = isCrossplane ? withoutRenames(setting.composer) : setting.composer;
  return {
    ...composer,
    compose: (request, surroundings) =>
      composer.compose(request, {
        ...surroundings,
        async installedFunction(name) {
          const { endpoint, tls, ...installed } = await surroundings.installedFunction(name);
          // Under Crossplane no built-in stands in, so a new version of a package is worth running.
          const planned = world.at(refKey({ ...FUNCTION, name }));
          const earlier = digString(world.storedOf(planned), 'spec', 'package');
          const isUpgraded = earlier !== undefined && earlier !== installed.package;
          return isCrossplane && isUpgraded ? { ...installed, builtIn: 'false' } : installed;
        },
      }),
  };
}

/** A revision that is left behind may have copied secrets into fields which the plan now shows as removed. */
async function learnFormerSecrets(context: Context, { instance, tree }: Place, observed: Observation) {
  const former = context.revisions.get(selectionOf(instance).compositionRevisionRef?.name ?? '');
  if (!former || observed.stage !== 'rendered' || former === observed.selection.revision) return;
  const { spec } = COMPOSITION_REVISION.parse(former);
  const reads = readsOf(spec);
  if (!namesAsInput(reads, SECRET)) return;
  tree.redactors.push((await render(context, instance, observed.children.owned, spec)).redact);
}

/** Runs the composite controller's `observe` on the copy of the cluster. */
export async function observeComposite(running: Running, api: Api, place: Place): Promise<Sight> {
  const { world, caches, setting, apis, composedCaches, newestRevisions } = running;
  const { instance, tree } = place;
  const isCrossplane = (await apis.engineOf(api)) === 'Crossplane';
  if (isCrossplane) tree.engine = 'Crossplane';
  const claim = claimRefOf(instance);
  const topics = new Set(claim ? [refKey(claim)] : []);
  // A rollout that the change begins is shown at its end.
  const chosen = selectionOf(instance).compositionRef?.name;
  const isRollingOut = chosen ? newestRevisions.has(chosen) : newestRevisions.size > 0;
  const context: Context = {
    ...caches,
    rollouts: isCrossplane || isRollingOut ? undefined : caches.rollouts,
    composer: composerFor(running, isCrossplane),
    prune: isCrossplane ? 'always' : setting.prune,
    runtime: { client: world.client, events: { record: () => {} } },
    apis,
    attempt: { releaseWorkerWhile: (work) => work },
    definition: api.definition,
    lookup: new Lookup(
      world.client,
      { watches: world, composedCaches },
      () => world,
      (it) => topics.add(it),
    ),
  };

  const doubts: string[] = [];
  let observed: Observation | undefined;
  let failure: string | undefined;
  try {
    observed = await observe(context, instance);
    if (observed) await learnFormerSecrets(context, place, observed);
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof UnreachableError) throw error;
    if (error instanceof ApiError) doubts.push(messageOf(error));
    else failure = error.message;
  }
  if (observed?.stage === 'renderFailed') {
    if (observed.failed.needsPackage) doubts.push(observed.failed.message);
    else failure = observed.failed.message;
  }

  const hidden = [...topics].filter((topic) => topic !== keyOf(instance) && world.gapAt(topic));
  const causesOf = (some: readonly string[]) => some.flatMap((topic) => world.gapAt(topic)?.message ?? []);
  const isBearable = (topic: string) => !failure && (isLesser(topic) || (claim && topic === refKey(claim)));
  tree.hasHiddenSecrets ||= hidden.some((topic) => parseKey(topic).groupKind === groupKindOf(SECRET));
  const grave = causesOf(hidden.filter((topic) => !isBearable(topic)));
  return {
    context,
    isCrossplane,
    topics,
    observed,
    failure,
    doubts: grave.length > 0 ? grave : doubts,
    lesserDoubts: causesOf(hidden.filter(isBearable)),
  };
}
