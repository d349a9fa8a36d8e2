import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { freshCheckout } from './rig/checkout.ts';
import { expect, ROOT, test } from './rig/index.ts';
import { startUp } from './rig/up.ts';

/** Another version of Node.js to run the installed package on. */
const node = process.env.LEAFWARD_E2E_NODE ?? process.execPath;

const USE_OF_LIBRARY = `
import type { CompositionFunction } from 'leafward/function';
import { defineProvider, startProvider, z } from 'leafward/provider';

export const keep: CompositionFunction = ({ desired }) => ({ desired });
// @ts-expect-error: a name is no number, unless the types were lost on the way.
export const wrong: CompositionFunction = ({ observed }) => ({ ttlMs: observed.composite.resource.metadata.name });

const notes = new Map<string, string>();
const defineKind = defineProvider({
  group: 'notes.example.org',
  config: z.object({}),
  connect: () => ({ close: async () => {} }),
});
const NOTE = defineKind({
  kind: 'Note',
  plural: 'notes',
  description: 'A note.',
  parameters: z.object({ name: z.string().optional() }),
  namedBy: 'name',
  observe: async (_, { name }) => (notes.has(name) ? { id: name, owner: notes.get(name), upToDate: true } : undefined),
  create: async (_, { name, owner }) => void notes.set(name, owner),
  // @ts-expect-error: the spec has the type of the schema.
  update: async (_, { spec }) => spec.colour,
  delete: async (_, { name }) => void notes.delete(name),
});
await startProvider([NOTE]);
`;

const NOTE = `
apiVersion: notes.example.org/v1alpha1
kind: Note
metadata: { name: first }
spec: { forProvider: {} }
---
apiVersion: v1
kind: Secret
metadata: { name: notes }
stringData: { token: none }
---
apiVersion: notes.example.org/v1alpha1
kind: ProviderConfig
metadata: { name: default }
spec: { credentials: { source: Secret, secretRef: { namespace: default, name: notes, key: token } } }
`;

test('the packed package runs up, and a typed provider, outside the checkout', async ({ rig }) => {
  const { checkout, project, runIn, bin } = await freshCheckout(rig);
  await runIn(checkout)`npx --yes pnpm@12 install --frozen-lockfile`;
  await runIn(checkout)`npx --yes pnpm@12 pack --out ${join(project, 'leafward.tgz')}`;
  await runIn(project)`npm install --no-audit ./leafward.tgz`;
  expect(readdirSync(join(project, 'node_modules/.bin'))).toEqual(['kubectl-leafward', 'leafward']);

  writeFileSync(join(project, 'main.ts'), USE_OF_LIBRARY);
  await runIn(
    project,
  )`${join(ROOT, 'node_modules/.bin/tsc')} --strict --skipLibCheck --module nodenext main.ts`;

  const { cluster } = await startUp(rig, join(project, 'state'), ['--quickstart'], { node, bin });
  await cluster.ready({ apiVersion: 'example.org/v1', kind: 'App', name: 'shop' });
  const provider = execa(node, ['main.js'], {
    cwd: project,
    env: { KUBECONFIG: cluster.kubeconfig },
    reject: false,
  });
  rig.defer(() => provider.kill('SIGKILL'));
  const [note] = await cluster.apply(NOTE);
  await cluster.ready(note);
});
