import type { Client } from '@leafward/core';
import { xrdProblems } from '@leafward/definition';
import { compositionProblems } from '@leafward/functions';
import {
  findCores,
  isRunning,
  removeUsageWebhook,
  wasCrossplaneInstalled,
} from '@leafward/inspect/crossplane-core';
import { ANNOTATION, describe, dig, UserError } from '@leafward/model';
import { DEPLOYMENT, type Definition, definitionOf, TWIN_XRD, XRD } from '@leafward/model/api';
import type { Reporter } from '../reporter.ts';
import { compositionsFor } from './compositions.ts';
import { freeze, thaw } from './freeze.ts';
import { readPackages, takeoverWarnings } from './packages.ts';
import { copyAs, gitChange, Pair, servingWait, standbyWait } from './pair.ts';
import { carryOut, type Move, type MoveOptions, refuse, type Step } from './steps.ts';

/** What Leafward could not serve. */
async function servingProblems(client: Client, definitions: readonly Definition[]): Promise<string[]> {
  const compositions = await compositionsFor(client, definitions);
  return [
    ...definitions.flatMap(({ xrd, spec }) => xrdProblems(xrd, spec).map((it) => `${describe(xrd)}: ${it}`)),
    ...compositions.flatMap(({ name, spec }) =>
      compositionProblems(spec).map((it) => `Composition ${name}: ${it}`),
    ),
  ];
}

/** Leafward starts only once Crossplane has stopped, which Crossplane shows by letting its XRD go. */
async function ofOneXrd(client: Client, name: string): Promise<Move> {
  const pair = await Pair.read(client, name, XRD);
  const { definition } = pair;
  refuse([...(await pair.problems(XRD)), ...(await servingProblems(client, [definition]))]);

  const addTwin: Step = {
    title: 'Add the twin XRD and its roles, on standby',
    async advance() {
      if (await pair.get(TWIN_XRD)) return standbyWait(await pair.setStandby('true'));
      const twin = copyAs(TWIN_XRD, definition.xrd);
      const annotations = { ...twin.metadata.annotations, [ANNOTATION.standby]: 'true' };
      return standbyWait(await client.create({ ...twin, metadata: { ...twin.metadata, annotations } }));
    },
  };
  const removeOriginal: Step = {
    title: "Delete Crossplane's XRD, which stops its controllers",
    async advance() {
      const original = await pair.get(XRD);
      const lingering = original && (await client.delete(original));
      return (
        lingering && `it still has the finalizers ${lingering.metadata.finalizers}; is Crossplane running?`
      );
    },
  };
  const moving = [
    addTwin,
    freeze(client, definition),
    { title: 'Give the CRDs to the twin', advance: () => pair.giveCrdsTo(TWIN_XRD) },
    removeOriginal,
  ];
  return {
    question: `Move ${name} from Crossplane to Leafward?`,
    steps: [
      ...((await pair.get(XRD)) ? moving : []),
      thaw(client, definition),
      {
        title: 'Let Leafward serve it',
        advance: async () => servingWait(await pair.setStandby(null), 'Leafward'),
      },
    ],
    afterwards: gitChange(name, XRD, TWIN_XRD),
  };
}

async function ofEverything(client: Client): Promise<Move> {
  if (!(await wasCrossplaneInstalled(client))) throw new UserError('Crossplane is not installed here');
  refuse(await servingProblems(client, (await client.list(XRD)).objects.map(definitionOf)));
  const stopCore: Step = {
    title: "Scale Crossplane's core to zero",
    async advance() {
      const running = (await findCores(client)).filter(isRunning);
      for (const deployment of running.filter(({ kind }) => kind === DEPLOYMENT.kind)) {
        const replicas = dig(deployment, 'spec', 'replicas');
        const metadata = { annotations: { [ANNOTATION.replicas]: String(replicas) } };
        if (replicas) await client.mergePatch(deployment, { metadata, spec: { replicas: 0 } });
      }
      return running[0] && `${describe(running[0])} shows that Crossplane is still running`;
    },
  };
  return {
    question: 'Stop Crossplane, so that Leafward can take over its XRDs and packages?',
    warnings: takeoverWarnings(await readPackages(client)),
    steps: [
      stopCore,
      { title: "Remove Crossplane's webhook for Usages", advance: () => removeUsageWebhook(client) },
    ],
    afterwards: `Now start Leafward with --mode standalone. It adopts the packages, and restarts none of their pods.
In Git, change the values of the two charts:
  crossplane   replicas: 0
  leafward     mode: standalone`,
  };
}

/** With no name, every XRD, for standalone mode. */
export const takeover = async (
  client: Client,
  name: string | undefined,
  options: MoveOptions,
  reporter: Reporter,
) => carryOut(client, await (name ? ofOneXrd(client, name) : ofEverything(client)), options, reporter);
