// How long packages take to become healthy, under Crossplane and under Leafward. No pod runs: each Deployment is
// reported as available at once. Run it with `pnpm bench:packages`.
import { Crossplane } from '@leafward/e2e/interop/crossplane';
import * as build from '@leafward/e2e/rig/builders';
import { runPods } from '@leafward/e2e/rig/pods';
import { meta, startRegistry } from '@leafward/e2e/rig/registry';
import { CRD, isConditionTrue, type Manifest } from '@leafward/model';
import { CLUSTER_ROLE_BINDING, DEFAULT_PACKAGE_NAMESPACE, PACKAGE_TYPES, XRD } from '@leafward/model/api';
import { program } from 'commander';
import { leafward } from './lifecycle/controllers.ts';
import { cpuSeconds } from './lifecycle/processes.ts';
import { openStage, type Stage } from './lifecycle/stage.ts';
import { tally } from './lifecycle/tally.ts';
import { countOption, listOption } from './options.ts';

const SYSTEMS = {
  crossplane: async ({ plane }: Stage) => {
    const peer = await Crossplane.start(plane.state, { packages: true });
    return { pids: () => peer.pids, stop: () => peer.stop() };
  },
  leafward: (stage: Stage) => leafward(stage),
};

const options = program
  .addOption(countOption('kinds', "the big provider's kinds", 200))
  .addOption(countOption('runs', 'runs of each case, of which the median counts', 3))
  .addOption(listOption('systems', Object.keys(SYSTEMS)))
  .addOption(listOption('cases', ['provider', 'configuration']))
  .option('--requests', 'also count the requests by verb and resource')
  .parse()
  .opts();

const FIELDS = 40;

/** About 15 kB of YAML, as a small kind of a cloud's provider has. */
function managedKind(group: string, index: number): Manifest {
  const description =
    'What the service calls this setting, and what becomes of the resource when it changes.';
  const fields = Array.from({ length: FIELDS }, (_, i) => [`setting${i}`, { type: 'string', description }]);
  const object = (properties: object) => ({ type: 'object', properties });
  const settings = object(Object.fromEntries(fields));
  const crd = build.crd({ apiVersion: `${group}/v1`, kind: `Thing${index}` });
  crd.spec.versions[0].schema.openAPIV3Schema = object({
    spec: object({ forProvider: settings }),
    status: object({ atProvider: settings }),
  });
  return JSON.parse(JSON.stringify(crd));
}

const registry = await startRegistry();

function pushProvider(name: string, kinds: number) {
  const crds = Array.from({ length: kinds }, (_, i) =>
    managedKind(`service${Math.floor(i / 10)}.${name}.example.org`, i),
  );
  return registry.push(`acme/provider-${name}:v1.0.0`, { objects: [meta('Provider', name), ...crds] });
}

const packageOf = (kind: string, ref: string) => ({
  apiVersion: 'pkg.crossplane.io/v1',
  kind,
  metadata: { name: 'measured' },
  spec: { package: ref },
});

/** Each gives what to apply, and how many of each thing there are once it is all installed. */
const CASES = {
  async provider() {
    const { ref } = await pushProvider('big', options.kinds);
    return {
      manifest: packageOf('Provider', ref),
      Provider: 1,
      Function: 0,
      Configuration: 0,
      kinds: options.kinds,
    };
  },
  async configuration() {
    const dependsOn = [];
    for (const name of ['network', 'storage', 'database'])
      dependsOn.push({ provider: (await pushProvider(name, 10)).source, version: '>=v1.0.0' });
    for (const name of ['shaper', 'checker']) {
      const { source } = await registry.push(`acme/function-${name}:v1.0.0`, {
        objects: [meta('Function', name)],
      });
      dependsOn.push({ function: source, version: '>=v1.0.0' });
    }
    const group = 'platform.example.org';
    const { ref } = await registry.push('acme/platform:v1.0.0', {
      objects: [meta('Configuration', 'platform', { dependsOn }), build.xrd(group), build.composition(group)],
    });
    return {
      manifest: packageOf('Configuration', ref),
      Provider: 3,
      Function: 2,
      Configuration: 1,
      kinds: 32,
    };
  },
};

async function measure(system: string, wanted) {
  const stage = await openStage();
  const running = await SYSTEMS[system](stage);
  const stopPods = runPods(stage.cluster, DEFAULT_PACKAGE_NAMESPACE);
  try {
    const kinds = [CRD, CLUSTER_ROLE_BINDING, XRD, ...PACKAGE_TYPES.map((type) => type.package)];
    const [crds, bindings, xrds, ...packages] = await Promise.all(
      kinds.map((kind) => stage.watches.synced(kind)),
    );
    const isEstablished = (crd) => isConditionTrue(crd, 'Established');
    await stage.settle();
    const [crdsBefore, cpuBefore] = [crds.list().length, cpuSeconds(running.pids())];
    const [pulledBefore, start] = [(await registry.requests()).length, performance.now()];
    await stage.cluster.apply(wanted.manifest);
    // Crossplane calls a provider healthy before its kinds are served, and before it has its rights.
    await Promise.all([
      ...PACKAGE_TYPES.map(({ name }, i) =>
        tally(packages[i], wanted[name], (it) => isConditionTrue(it, 'Healthy')),
      ),
      tally(crds, crdsBefore + wanted.kinds, isEstablished),
      tally(xrds, wanted.Configuration, isEstablished),
      tally(
        bindings,
        wanted.Provider,
        (it) => it.metadata.name.startsWith('crossplane:provider:') && it.subjects,
      ),
    ]);
    const seconds = (performance.now() - start) / 1000;
    const requests = await stage.settle(120_000);
    if (options.requests) {
      const counts = {};
      for (const { verb, objectRef: it, requestURI } of requests) {
        const key = `${verb} ${it?.resource ?? 'discovery'} ${it?.subresource ?? ''}${requestURI.includes('dryRun') ? 'dry run' : ''}`;
        counts[key] = (counts[key] ?? 0) + 1;
      }
      console.error(system, counts);
    }
    return {
      seconds,
      'API requests': requests.length,
      'registry requests': (await registry.requests()).length - pulledBefore,
      'CPU seconds': cpuSeconds(running.pids()) - cpuBefore,
    };
  } finally {
    stopPods();
    await running.stop();
    await stage.close();
  }
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const rounded = (value: number) => Number(value.toFixed(2));

try {
  for (const name of options.cases) {
    const wanted = await CASES[name]();
    const table = {};
    for (const system of options.systems) {
      const runs = [];
      while (runs.length < options.runs) runs.push(await measure(system, wanted));
      for (const figure of Object.keys(runs[0]))
        table[figure] = { ...table[figure], [system]: rounded(median(runs.map((run) => run[figure]))) };
    }
    for (const row of Object.values(table))
      if (row.crossplane) row.ratio = rounded(row.leafward / row.crossplane);
    console.log(
      name === 'provider' ? `A provider of ${options.kinds} kinds` : 'A Configuration with five dependencies',
    );
    console.table(table);
  }
} finally {
  await registry.close();
}
