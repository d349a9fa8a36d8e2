import { createAuthority, issue } from '@leafward/local';
import { XRD } from '@leafward/model/api';
import { execa } from 'execa';
import { beforeAll, describe, test } from 'vitest';
import { fromStruct, serveFunction, toStruct } from '../../packages/functions/test/function-server.js';
import { installFunction, writeCertificates } from '../composition/functions.ts';
import { rigOnOwnPlane } from '../composition/own-plane.ts';
import { mirrorFor } from './conformance-packages.ts';
import { peer } from './peers.ts';

/** Stands in for function-dummy, which answers with the response that its input holds. */
function dummy({ input }) {
  const { composite, resources } = fromStruct(input).response.desired;
  const wanted = ({ resource, ready }) => ({
    resource: toStruct(resource),
    ready: Number(ready === 'READY_TRUE'),
  });
  const entries = Object.entries(resources).map(([name, resource]) => [name, wanted(resource)]);
  return { desired: { composite: wanted(composite), resources: Object.fromEntries(entries) } };
}

// The suite's objects have fixed names, so its tests take turns on a control plane of their own.
describe.sequential("Crossplane's conformance suite", () => {
  let rig;

  beforeAll(async () => {
    rig = await rigOnOwnPlane();
    const authority = await createAuthority('functions');
    const server = await serveFunction(dummy, {
      tls: { ca: authority.cert, ...(await issue(authority, { user: 'function' }, true)) },
    });
    rig.defer(server.stop);
    await rig.controller({
      args: ['--tls-dir', await writeCertificates(await rig.tempDir(), authority, 'leafward')],
    });
    // The registry stays empty. These stand in for what the suite's packages would start.
    await mirrorFor(rig);
    await rig.provider({ kinds: [{ apiVersion: 'nop.crossplane.io/v1alpha1', kind: 'NopResource' }] });
    await installFunction(rig, 'crossplane-conformance-function', server.address);
    return () => rig.close();
  });

  async function run(name) {
    await rig.gone({ apiVersion: 'v1', kind: 'Namespace', name: 'crossplane-conformance' });
    await rig.eventually(async () => (await rig.list(XRD)).length === 0);
    const options = { env: { KUBECONFIG: rig.kubeconfig }, all: true, reject: false };
    return (await execa(peer('CONFORMANCE_BIN'), ['-test.v', '-test.run', `^${name}$`], options)).all;
  }

  const SCOPES = ['Namespace', 'Cluster', 'Legacy'];

  test.for(SCOPES)('TestCompositeResource%s passes', async (scope, { expect }) => {
    expect(await run(`TestCompositeResource${scope}`)).toMatch(/^PASS$/m);
  });

  // These compare each CRD for equality, and Leafward's have more in their status: see docs/differences.md.
  test.for(SCOPES)(
    'TestCompositeResourceDefinition%s finds only the added status fields',
    async (scope, { expect }) => {
      const output = await run(`TestCompositeResourceDefinition${scope}`);
      const lines = output
        .replace(/[^\S\n]+/g, ' ')
        .split('\n')
        .map((line) => line.trim());
      const changes = lines
        .filter((line) => /^[-+] ("\w+"|Default:)|^- /.test(line))
        .map((line) => line.split(':')[0]);
      expect(new Set(changes)).toEqual(
        new Set(['- Default', '+ Default', '+ "blockers"', '+ "leafwardState"', '+ "observedGeneration"']),
      );
      const failed = lines.filter((line) => /^--- FAIL: \w+\//.test(line));
      expect(failed.filter((line) => !line.includes('/CRDIsCreatedFor'))).toEqual([]);
    },
  );
});
