import { join } from 'node:path';
import { DEFAULT_PACKAGE_NAMESPACE } from '@leafward/model/api';
import { execa } from 'execa';
import { describe } from 'vitest';
import * as build from '../rig/builders.ts';
import { expect } from '../rig/expect.ts';
import { runPods } from '../rig/pods.ts';
import { meta } from '../rig/registry.ts';
import type { Rig } from '../rig/rig.ts';
import { test } from './alone.ts';
import { mirrorFor, packageFileOf } from './conformance-packages.ts';
import { Crossplane } from './crossplane.ts';
import { peer } from './peers.ts';

/** The suite's own Configuration, and stand-ins with the objects that it expects of the two published packages. */
async function publish(rig: Rig) {
  const registry = await mirrorFor(rig);
  const nop = [
    meta('Provider', 'provider-nop'),
    build.crd({ apiVersion: 'nop.crossplane.io/v1alpha1', kind: 'NopResource' }),
    {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name: 'nop' },
    },
  ];
  for (const version of ['v0.4.0', 'v0.5.0'])
    await registry.push(`crossplane-contrib/provider-nop:${version}`, { objects: nop });
  await registry.push('crossplane-contrib/function-patch-and-transform:v0.9.0', {
    objects: [
      meta('Function', 'function-patch-and-transform'),
      build.crd({ apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources' }),
    ],
  });
  await registry.push('crossplane/conformance-testdata-configuration:latest', {
    objects: await packageFileOf(join(peer('CONFORMANCE_SOURCE'), 'testdata/configuration')),
  });
}

const START = {
  Leafward: (rig: Rig) => rig.controller(),
  async Crossplane(rig: Rig) {
    const crossplane = await Crossplane.start(rig.state, { packages: true });
    rig.defer(() => crossplane.stop());
  },
};

const CHECKS = {
  TestConfiguration: [
    'PASS BecomesInstalledAndHealthy',
    'PASS RevisionBecomesHealthyAndDeploysObjects',
    'PASS DependenciesBecomesInstalledAndHealthy',
  ],
  // The second wants the CRD of the function's input to be installed, which neither does.
  TestFunction: ['PASS BecomesInstalledAndHealthy', 'FAIL RevisionBecomesHealthyAndDeploysObjects'],
  TestProvider: ['PASS BecomesInstalledAndHealthy', 'PASS RevisionBecomesHealthyAndDeploysObjects'],
};

// Each has a cluster of its own, since Leafward may refuse the clean-up of the first: see docs/differences.md.
describe.for(['Leafward', 'Crossplane'] as const)('conformance of packages under %s', (system) => {
  // Crossplane's RBAC manager has a fixed port.
  const options = { timeout: 900_000, concurrent: system === 'Leafward' };

  test.for(Object.keys(CHECKS))('%s', options, async (name, { rig }) => {
    await START[system](rig);
    await publish(rig);
    rig.defer(runPods(rig, DEFAULT_PACKAGE_NAMESPACE));
    const settings = { env: { KUBECONFIG: rig.kubeconfig }, all: true, reject: false };
    const { all } = await execa(peer('CONFORMANCE_BIN'), ['-test.v', '-test.run', `^${name}$`], settings);
    const checks = [...all.matchAll(/(PASS|FAIL): \w+\/(\w+)/g)].map(
      ([, result, check]) => `${result} ${check}`,
    );
    expect(checks, all).toEqual(CHECKS[name]);
  });
});
