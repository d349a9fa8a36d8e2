import { once } from 'node:events';
import { chmod, mkdir, readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { serveFunction, toStruct } from '../../packages/functions/test/function-server.js';
import { eventually, expect, type Rig, test } from '../rig/index.ts';
import { meta, startRegistry } from '../rig/registry.ts';
import { ownMachine, runnable } from './runnable.ts';

const XR = { apiVersion: 'example.org/v1', kind: 'XApp', metadata: { name: 'shop' } };
const DOCKER = 'render.crossplane.io/runtime-docker-';

const compositionWith = (input: object) => ({
  apiVersion: 'apiextensions.crossplane.io/v1',
  kind: 'Composition',
  metadata: { name: 'app' },
  spec: {
    compositeTypeRef: { apiVersion: XR.apiVersion, kind: XR.kind },
    mode: 'Pipeline',
    pipeline: [
      { step: 'look', functionRef: { name: 'look' }, input: { apiVersion: 'a/v1', kind: 'Input', ...input } },
    ],
  },
});

/** A folder with the files of a render. */
async function project(rig: Rig, ref: string, input: object = {}) {
  const cwd = await rig.tempDir();
  const write = (name: string, value: unknown) => writeFile(join(cwd, name), JSON.stringify(value));
  await write('xr.json', XR);
  await write('composition.json', compositionWith({ file: join(cwd, 'xr.json'), ...input }));
  await write('functions.json', {
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Function',
    metadata: { name: 'look' },
    spec: { package: ref },
  });
  const own = { ...(await ownMachine(cwd)), OF_THE_USER: 'private' };
  const run = (args: string[], env = {}) => rig.leafward(args, { cwd, env: { ...own, ...env } });
  const render = (args: string[] = [], env = {}) =>
    run(['render', 'xr.json', 'composition.json', 'functions.json', ...args], env);
  return { cwd, write, run, render };
}

const seenIn = (output: unknown) => JSON.parse(parseAllDocuments(String(output))[1]?.toJS().data.seen);

test('render and test run a function from its package, which sees nothing of the machine', async ({
  rig,
}) => {
  const registry = await startRegistry({ login: true });
  rig.defer(() => registry.close());
  const { ref } = await registry.push('acme/look:v1', await runnable('v1', [meta('Function', 'look')]));
  const local = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  rig.defer(() => local.close());
  await once(local, 'listening');
  const { write, run, render } = await project(rig, ref, { port: (local.address() as AddressInfo).port });

  expect((await render()).stderr).toMatch(/function "look": cannot run \S+: .*401.* run docker login/);

  await write('config.json', registry.dockerConfig);
  const first = await render(['-a', `${DOCKER}env=GREETING=a=b c`]);
  expect(first.stderr).toContain(`pulling ${ref} (`);
  expect(seenIn(first.stdout)).toEqual({
    version: 'v1',
    user: 2000,
    processes: 1,
    greeting: 'a=b c',
    seesFile: false,
    seesVariable: false,
    writesRoot: false,
    writesTmp: true,
    reachesMachine: false,
  });

  await registry.stop();
  const broken = await render(['-a', `${DOCKER}env=BROKEN=no licence`]);
  expect(broken.stderr).toContain('it stopped while starting (exit code 3: no licence)');
  expect(broken.exitCode).toBe(1);

  await write('app.test.json', {
    apiVersion: 'leafward.dev/v1alpha1',
    kind: 'Test',
    metadata: { name: 'looks' },
    spec: {
      files: ['composition.json', 'functions.json'],
      given: 'xr.json',
      expect: { resources: { seen: { kind: 'ConfigMap' } } },
    },
  });
  expect(await run(['test', 'app.test.json'])).toMatchObject({
    stdout: expect.stringContaining('1 passed'),
    stderr: '',
  });

  await write('composition.json', compositionWith({ exit: 'out of memory' }));
  expect((await render()).stderr).toContain('stopped during the call (exit code 1: out of memory)');
});

test('where no sandbox can be made, Docker is asked, and without Docker the reason is given', async ({
  rig,
}) => {
  const { cwd, render } = await project(rig, '127.0.0.1:1/acme/look:v1');
  const PATH = join(cwd, 'bin');
  async function program(name: string, script: string) {
    await mkdir(PATH, { recursive: true });
    await writeFile(join(PATH, name), `#!/bin/sh\n${script}\n`);
    await chmod(join(PATH, name), 0o755);
  }
  await program('bwrap', 'echo "no permission to create a namespace" >&2; exit 1');
  await program('slirp4netns', 'exit 1');
  expect((await render([], { PATH })).stderr).toMatch(
    /Docker is not on the PATH, and .*no permission to create/,
  );

  await program('docker', `echo "$@" >> '${cwd}/calls'; [ "$1" != start ] || { echo "bad flag"; exit 2; }`);
  const { stderr } = await render(['-a', `${DOCKER}env=A=b`], { PATH });
  expect(stderr).toContain('it stopped while starting (exit code 2: bad flag)');
  expect(String(await readFile(join(cwd, 'calls'))).split('\n')).toEqual([
    expect.stringMatching(
      /^create .*--pull missing --publish 127\.0\.0\.1:\d+:9443 .*A=b \S+look:v1 --insecure$/,
    ),
    expect.stringMatching(/^start --attach leafward-/),
    expect.stringMatching(/^rm --force leafward-/),
    '',
  ]);

  await program(
    'docker',
    `[ "$1" != create ] || echo "$@" > '${cwd}/created'; [ "$1" != start ] || exec /bin/sleep 300`,
  );
  const rendering = render([], { PATH });
  const port = await eventually(
    async () => /:(\d+):9443/.exec(await readFile(join(cwd, 'created'), 'utf8'))?.[1] ?? false,
  );
  const resource = toStruct({ apiVersion: 'v1', kind: 'ConfigMap', data: { seen: '"in Docker"' } });
  const container = await serveFunction(() => ({ desired: { resources: { seen: { resource } } } }), { port });
  rig.defer(container.stop);
  expect(seenIn((await rendering).stdout)).toBe('in Docker');
});
