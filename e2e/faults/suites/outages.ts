import { readFile, writeFile } from 'node:fs/promises';
import { Client } from '@leafward/core';
import { ANNOTATION, isDeleting, LABEL, labelOf, SECRET } from '@leafward/model';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { reaches } from '../explore/end-state.ts';

const BINDING = { apiVersion: 'admissionregistration.k8s.io/v1', kind: 'ValidatingAdmissionPolicyBinding' };

const times = (length, make) => Promise.all(Array.from({ length }, make));

async function provisioned(lab, composition) {
  const run = await lab.newRun();
  return { run, claim: await run.provision(run.claim(composition)) };
}

async function finish(...runs) {
  for (const run of runs) {
    await run.clear();
    run.check();
  }
}

export function outages(lab) {
  test('with the admission policies gone, protection and order still hold, and they are put back', async () => {
    const { rig } = lab();
    const { run, claim } = await provisioned(lab(), 'pair');
    await run.annotate(claim, ANNOTATION.protected, 'true');
    await run.until('the protection', () => run.all('Thing').every((it) => labelOf(it, LABEL.held)));
    const names = async () => (await rig.list(BINDING)).map(({ metadata }) => metadata.name);
    const installed = await names();
    const removeAll = () => Promise.all(installed.map((name) => rig.delete({ ...BINDING, name })));
    const areBack = () => rig.eventually(async () => expect(await names()).toEqual(installed));
    await removeAll();
    await areBack();

    await lab().crash(async () => {
      await removeAll();
      await rig.eventually(() => run.delete(claim));
    });
    await run.until('the wait to be named', () => /Protected/.test(JSON.stringify(run.live(claim).status)));
    expect(run.objects.filter(isDeleting).map(({ kind }) => kind)).toEqual(['App']);
    await run.annotate(claim, ANNOTATION.protected, 'false');
    await finish(run);
    await areBack();
  });

  test('a token that is no longer valid gives way to the new one in its file', async () => {
    const { rig, plane } = lab();
    const [file, tokenFile] = ['token.kubeconfig', 'token'].map((name) => plane.state.path(name));
    const issue = async (name) => {
      await rig.apply({ ...SECRET, metadata: { name, namespace: 'leafward-system' } });
      const binding = `--bound-object-kind Secret --bound-object-name ${name}`;
      const token = await rig.kubectl(`create token leafward -n leafward-system ${binding}`);
      await writeFile(tokenFile, token);
      return token;
    };
    const config = parse(await readFile(rig.kubeconfig, 'utf8'));
    const writeConfig = (path, user) =>
      writeFile(path, stringify({ ...config, users: [{ ...config.users[0], user }] }));
    await writeConfig(`${file}.old`, { token: await issue('old') });
    await writeConfig(file, { tokenFile });

    await lab().crash(async () => {
      const controller = await rig.controller({ args: ['--kubeconfig', file] });
      const old = Client.connect({ kubeconfig: `${file}.old` });
      await issue('new');
      await rig.delete({ ...SECRET, name: 'old', namespace: 'leafward-system' });
      await rig.eventually(() =>
        expect(old.transport.json({ method: 'GET', path: '/api' })).rejects.toThrow('Unauthorized'),
      );
      await old.close();
      lab().isUp = true;
      await finish((await provisioned(lab(), 'pair')).run);
      await controller.kill();
    });
  });

  test('with the collector off, teardown goes on in order, and only a foreground delete waits for it', async () => {
    const [background, foreground] = await times(2, () => provisioned(lab(), 'pair'));
    await lab().plane.stop('collector', 'SIGKILL');
    await foreground.run.delete(foreground.claim, 'Foreground');
    await finish(background.run);
    await foreground.run.gone(...foreground.run.all('Thing'));
    expect(foreground.run.live(foreground.claim)).toBeDefined();

    await lab().plane.start('collector');
    await finish(foreground.run);
  });

  test('etcd and the API server are killed under load, and every claim still comes right', async () => {
    const { plane } = lab();
    const [model, ...going] = await times(9, () => provisioned(lab(), 'nested'));
    const coming = await times(8, () => lab().newRun());
    await Promise.all([
      ...going.map(({ run, claim }) => run.delete(claim)),
      ...coming.map((run) => run.apply(run.claim('nested'))),
    ]);
    await lab().outage(async () => {
      await Promise.all([plane.stop('etcd', 'SIGKILL'), plane.stop('apiserver', 'SIGKILL')]);
      await plane.start('etcd');
      await plane.start('apiserver');
    });
    await Promise.all(coming.map((run) => reaches(run, model.run, { tally: true })));
    await Promise.all([...coming, ...going.map(({ run }) => run)].map((run) => finish(run)));
  });
}
