import { mkdir, rm, writeFile } from 'node:fs/promises';
import { crdFiles } from '../packages/manager/src/crd-files.ts';

const folder = new URL('../crds/', import.meta.url);
await rm(folder, { recursive: true, force: true });
await mkdir(folder);
for (const [name, text] of crdFiles()) await writeFile(new URL(name, folder), text);
