import { type Client, removeFinalizer } from '@leafward/core';
import { companionRefsOf } from '@leafward/definition';
import { findCores } from '@leafward/inspect/crossplane-core';
import { holderOf, isHeld, LEASE } from '@leafward/inspect/leases';
import {
  ANNOTATION,
  annotationOf,
  CRD,
  describe,
  FINALIZER,
  INSTALLED_SELECTOR,
  isDeleting,
  type KubeObject,
  LABEL,
  labelOf,
  listSome,
  refOf,
  sameKind,
} from '@leafward/model';
import {
  COMPOSITION,
  crdNamesOf,
  type Definition,
  definitionOf,
  FUNCTION_REVISION,
  formerRefOf,
  holdPolicies,
  RELEASED_KINDS,
  ROLLOUT_REPORT,
  TWIN_XRD,
  XRD,
} from '@leafward/model/api';
import type { Reporter } from '../reporter.ts';
import { readRollouts } from '../rollout/read.ts';
import { compositionsFor } from './compositions.ts';
import { freeze, thaw } from './freeze.ts';
import { handbackLosses, readPackages, releasePackages } from './packages.ts';
import { copyAs, gitChange, Pair, servingWait, standbyWait } from './pair.ts';
import { carryOut, deleteAll, type Move, type MoveOptions, refuse, type Step } from './steps.ts';
import { instancesOf, strip, unmark } from './unmark.ts';

export type HandbackOptions = MoveOptions & Readonly<{ offline?: boolean; force?: boolean }>;

async function readReleased(client: Client): Promise<KubeObject[]> {
  const served = await Promise.all(RELEASED_KINDS.map((kind) => client.discovery.resolveAnyVersion(kind)));
  const lists = await Promise.all(served.flatMap((kind) => (kind ? [client.list(kind)] : [])));
  return lists.flatMap(({ objects }) => objects);
}

function about(
  objects: readonly KubeObject[],
  matches: (object: KubeObject) => unknown,
  say: (names: string) => string,
) {
  const names = objects.filter(matches).map(describe);
  return names.length > 0 ? [say(listSome(names))] : [];
}

/** What Crossplane would do to the claims and composites of these APIs. `released` may be of any API. */
export const instanceLosses = (
  definitions: readonly Pick<Definition, 'composite'>[],
  instances: readonly KubeObject[],
  released: readonly KubeObject[],
): string[] => [
  ...about(
    released,
    (it) => definitions.some(({ composite }) => sameKind(composite, formerRefOf(it) ?? it)),
    (names) => `Crossplane would give a composite that is applied again none of the resources of ${names}`,
  ),
  ...about(
    instances,
    isDeleting,
    (names) => `Crossplane would finish deleting ${names} in no particular order`,
  ),
  ...about(
    instances,
    (it) => annotationOf(it, ANNOTATION.withheld),
    (names) => `Crossplane would at once delete the resources that ${names} keeps from being pruned`,
  ),
  ...about(
    instances,
    (it) => annotationOf(it, ANNOTATION.steps),
    (names) =>
      `Crossplane would make the before-delete resources of ${names} at once, and not before a delete`,
  ),
];

/** Refuses where Crossplane would destroy something, and gives warnings where it would only stall. */
async function check(
  client: Client,
  definitions: readonly Definition[],
  { force }: HandbackOptions,
  otherLosses: readonly string[] = [],
) {
  const instances = (await Promise.all(definitions.map((it) => instancesOf(client, it)))).flat();
  const compositions = await compositionsFor(client, definitions);
  const unfinished = (await readRollouts(client)).filter(
    ({ composition, phase }) => phase !== 'Complete' && compositions.some(({ name }) => name === composition),
  );
  const losses = [
    ...unfinished.map(
      ({ composition, summary }) =>
        `Crossplane would at once move every composite of Composition ${composition} to its latest revision, although ${summary}`,
    ),
    ...otherLosses,
    ...instanceLosses(definitions, instances, await readReleased(client)),
  ];
  if (!force) refuse(losses.map((loss) => `${loss} (pass --force to accept that)`));

  const revisions = (await client.list(FUNCTION_REVISION)).objects;
  const installed = new Set(revisions.map((revision) => labelOf(revision, 'pkg.crossplane.io/package')));
  const steps = compositions.flatMap(({ spec }) => spec.pipeline ?? []);
  const missing = new Set(steps.map((step) => step.functionRef.name).filter((name) => !installed.has(name)));
  return [
    ...losses,
    ...about(
      instances,
      (it) => labelOf(it, LABEL.released),
      (names) => `${names} has no claim, and Crossplane will keep it running with no deadline`,
    ),
    ...[...missing].map(
      (name) => `Crossplane will compose nothing that uses the Function ${name} until that is installed`,
    ),
  ];
}

/** Done only when a pass finds nothing, since a last reconcile may have been under way. */
const unmarking = (client: Client, definitions: readonly Definition[]): Step => ({
  title: "Take off Leafward's holds and anchors",
  async advance() {
    const found = [];
    for (const definition of definitions) found.push(await unmark(client, definition));
    return found.includes(true) ? 'they keep coming back; is Leafward still serving these XRDs?' : undefined;
  },
});

async function ofOneXrd(client: Client, name: string, options: HandbackOptions): Promise<Move> {
  const pair = await Pair.read(client, name, TWIN_XRD);
  const { definition } = pair;
  refuse(await pair.problems(TWIN_XRD));
  const twin = await pair.get(TWIN_XRD);
  // Crossplane may be serving it by now, so what is on its objects is no longer ours to judge.
  const hasMoved = await pair.ownsCrds(XRD);

  const standBy: Step = {
    title: 'Put the twin XRD on standby',
    async advance() {
      const wait = standbyWait(await pair.setStandby('true'));
      return options.offline ? undefined : wait && `${wait} If it is stopped, pass --offline`;
    },
  };
  const giveBack: Step = {
    title: "Add Crossplane's XRD, and give it the CRDs",
    async advance() {
      if (!(await pair.get(XRD))) await client.create(copyAs(XRD, definition.xrd));
      return pair.giveCrdsTo(XRD);
    },
  };
  const awaitCrossplane: Step = {
    title: 'Wait for Crossplane to serve it',
    advance: async () => servingWait(await pair.require(XRD), 'Crossplane'),
  };
  const removeTwin: Step = {
    title: 'Delete the twin, its roles and its orphan policy',
    async advance() {
      const live = await pair.get(TWIN_XRD);
      const lingering = live && (await client.delete(await strip(client, live)));
      if (!lingering) return undefined;
      if (options.offline) {
        await deleteAll(client, companionRefsOf(definition));
        const offered = await removeFinalizer(client, lingering, FINALIZER.offered);
        await removeFinalizer(client, offered, FINALIZER.defined);
      }
      return `it still has the finalizers ${lingering.metadata.finalizers}; if Leafward is stopped, pass --offline`;
    },
  };
  const moving = [standBy, freeze(client, definition), unmarking(client, [definition]), giveBack];
  return {
    question: `Move ${name} from Leafward to Crossplane?`,
    warnings: hasMoved ? [] : await check(client, [definition], options),
    steps: [
      ...(twin && !hasMoved ? moving : []),
      awaitCrossplane,
      ...(twin ? [thaw(client, definition), removeTwin] : []),
    ],
    afterwards: gitChange(name, TWIN_XRD, XRD),
  };
}

async function ofEverything(client: Client, options: HandbackOptions): Promise<Move> {
  const leases = await client.list(LEASE, { labelSelector: INSTALLED_SELECTOR });
  const leaders = leases.objects.filter(isHeld);
  refuse(leaders.map((lease) => `Leafward is running, as ${holderOf(lease)}; stop it first`));
  const definitions = (await client.list(XRD)).objects.map(definitionOf);

  const removePolicies: Step = {
    title: "Remove Leafward's admission policies, and the roles of these XRDs",
    async advance() {
      await deleteAll(client, [...holdPolicies().map(refOf), ...definitions.flatMap(companionRefsOf)]);
      for (const { xrd, spec } of definitions) {
        for (const ref of [refOf(xrd), ...crdNamesOf(spec).map((name) => ({ ...CRD, name }))]) {
          const live = await client.get(ref);
          if (live) await strip(client, live, { labels: [LABEL.owned, LABEL.inUse] });
        }
      }
      // Nothing would keep the report of a rollout up to date.
      for (const composition of (await client.list(COMPOSITION)).objects)
        await strip(client, composition, { annotations: [...ROLLOUT_REPORT] });
      return undefined;
    },
  };
  const startCore: Step = {
    title: "Scale Crossplane's core up again, if takeover scaled it down",
    async advance() {
      for (const deployment of await findCores(client)) {
        const replicas = Number(annotationOf(deployment, ANNOTATION.replicas));
        const metadata = { annotations: { [ANNOTATION.replicas]: null } };
        if (replicas) await client.mergePatch(deployment, { metadata, spec: { replicas } });
      }
      return undefined;
    },
  };
  return {
    question: 'Hand every package, and every XRD of apiextensions.crossplane.io, to Crossplane?',
    warnings: await check(client, definitions, options, handbackLosses(await readPackages(client))),
    steps: [unmarking(client, definitions), releasePackages(client), removePolicies, startCore],
    afterwards: `Start Crossplane if it is not starting. Twin XRDs and Leafward's managed resources have no holds until
Leafward runs again, with --mode beside. In Git, change the values of the two charts:
  crossplane   replicas: 1, or as before
  leafward     mode: beside`,
  };
}

/** With no name, every XRD, for standalone mode. */
export const handback = async (
  client: Client,
  name: string | undefined,
  options: HandbackOptions,
  reporter: Reporter,
) =>
  carryOut(
    client,
    await (name ? ofOneXrd(client, name, options) : ofEverything(client, options)),
    options,
    reporter,
  );
