import { readFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { findProgram, KUBECTL } from '@leafward/local';
import { execa } from 'execa';
import { parse } from 'yaml';
import { expect, ROOT, test } from '../rig/index.ts';
import { untouched } from './support.ts';

async function install(rig, example) {
  const path = (name) => join(ROOT, 'examples', example, name);
  const read = (name) => readFile(path(name), 'utf8');
  const platform = await rig.apply(await read('platform.yaml'));
  await rig.condition(
    platform.find(({ kind }) => kind === 'CompositeResourceDefinition'),
    'Offered',
  );
  return { path, read, manifest: parse(await read('claim.yaml')) };
}

test('guarded-module: the module waits for the objects of its CRD, or takes them with it', async ({
  rig,
}) => {
  const { read, manifest } = await install(rig, 'guarded-module');
  for (const strategy of ['Blocking', 'Cascading']) {
    const { claim, composed } = await rig.provision({ ...manifest, spec: { strategy } });
    const [queue] = await rig.apply(await read('queue.yaml'));
    await rig.delete(claim);
    if (strategy === 'Blocking') {
      expect((await rig.blocked(composed.guard, 'DependentsRemain')).name).toBe('orders');
      await rig.blocked(claim, 'ExternalFinalizer');
      await untouched(rig, composed.crd, queue);
      await rig.delete(queue);
    }
    await rig.gone(claim, composed.crd, composed.guard);
  }
  const deletes = rig.audit
    .writesBy()
    .filter(({ verb, objectRef }) => verb === 'delete' && objectRef.resource === 'queues');
  expect(deletes).toHaveLength(1);
});

test('backup-first: the data is still there when the backup runs', async ({ rig }) => {
  const { path, manifest } = await install(rig, 'backup-first');
  const { claim, composite, composed } = await rig.provision(manifest);
  await rig.delete(claim);
  expect((await rig.blocked(claim, 'ExternalFinalizer')).message).toContain('example.org/backup');
  await untouched(rig, composite, composed.data);

  const file = join(await rig.tempDir(), 'recipes.txt');
  const env = {
    KUBECONFIG: rig.kubeconfig,
    PATH: dirname(await findProgram(KUBECTL)) + delimiter + process.env.PATH,
  };
  await execa(path('backup.sh'), ['recipes', file, '-n', rig.namespace, '--cache-dir', dirname(file)], {
    env,
  });
  expect(await readFile(file, 'utf8')).toBe('two eggs');
  await rig.gone(claim, composite, composed.data);
});

test('custom-check: the delete is refused before it is stored', async ({ rig }) => {
  const { path, read, manifest } = await install(rig, 'custom-check');
  await rig.apply(await read('check.yaml'));
  const { claim, composite, composed } = await rig.provision(manifest);
  const kubectl = (verb, ...args) => rig.kubectl([verb, '-f', path('claim.yaml'), ...args]);
  await rig.eventually(() =>
    expect(kubectl('delete', '--dry-run=server')).rejects.toThrow('example.org/ticket'),
  );
  await expect(kubectl('delete')).rejects.toThrow('needs the annotation example.org/ticket');
  await untouched(rig, claim, composite, composed.config);
  await kubectl('annotate', 'example.org/ticket=CHG-1042');
  await kubectl('delete');
  await rig.gone(composite, composed.config);
});
