import { readFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { findProgram, KUBECTL } from '@leafward/local';
import { stepsOf } from '@leafward/model';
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
    .filter(({ verb, objectRef }) => verb === 'delete' && objectRef.resource === 'queues')
    .filter(({ responseStatus }) => responseStatus.code < 300);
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

test('final-snapshot: the volume stays for the grace, and then until its snapshot is ready', async ({
  rig,
}) => {
  const path = (name) => join(ROOT, 'examples/final-snapshot', name);
  await rig.kubectl(['apply', '-f', path('stand-in.yaml')]);
  const [xrd] = await rig.apply(await readFile(path('platform.yaml'), 'utf8'));
  await rig.condition(xrd, 'Established');
  const { composite, composed } = await rig.provision(parse(await readFile(path('disk.yaml'), 'utf8')));
  await rig.delete(composite);
  await rig.gone(composite);
  await rig.kubectl('delete releasedcomposite -l crossplane.io/composite=uploads --wait=false');

  const snapshot = await rig.until(stepsOf(composite)[0].ref);
  await untouched(rig, composed.volume);
  await rig.patch(snapshot, { status: { readyToUse: true } });
  await rig.gone(composed.volume);
  await rig.until(snapshot, (live) => !live.metadata.ownerReferences);
});
