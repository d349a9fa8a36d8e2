import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '@leafward/model';
import { parseYaml } from '@leafward/model/yaml';
import { isSnapshot, SNAPSHOT_HEADER } from '../files/manifests.ts';
import { readText, withFile } from '../files/read-text.ts';
import { toDocuments } from '../render/kubectl-yaml.ts';
import { briefly } from '../render/output.ts';
import { descendantsOf, type Resource } from '../render/settle.ts';
import { diffLines } from './difference.ts';

/** The composite with its status, and then every resource by its path. */
export function snapshotOf(root: Resource): string {
  const composite = root.pass?.composite ?? root.live;
  const resources = descendantsOf(root).sort((a, b) => (a.path < b.path ? -1 : 1));
  return toDocuments([
    { ...briefly(composite), status: composite.status },
    ...resources.map(({ rendered }) => rendered),
  ]);
}

/** It compares values, so that neither a formatter nor Git's line endings can fail a test. */
export function snapshotDiff(file: string, found: string): string[] {
  const stored = toDocuments(parseYaml(readText(file), file).map(({ value }) => value));
  return stored === found ? [] : diffLines(stored, found);
}

/** Says whether it had anything to write. */
export function updateSnapshot(file: string, found: string): boolean {
  const text = existsSync(file) ? readText(file) : '';
  if (text.trim() && !isSnapshot(text))
    throw new UserError(
      `${file}: was not written by --update, so it is left alone; delete it to have it written`,
    );
  if (text.replaceAll('\r\n', '\n') === SNAPSHOT_HEADER + found) return false;
  withFile(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, SNAPSHOT_HEADER + found);
  });
  return true;
}
