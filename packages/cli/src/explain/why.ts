import { readSubjectOrRemains } from '@leafward/inspect/read/subject';
import type { ObjectName } from '@leafward/inspect/resolve';
import { type ObjectOptions, withCluster } from '@leafward/inspect/resolve';
import { spelledOut, spellFor } from '@leafward/inspect/spell';
import { absenceNoteOn } from '@leafward/inspect/status/leaders';
import { holdsOn, isDeleting, type KubeObject, printableLines } from '@leafward/model';
import { explain } from '@leafward/teardown';
import { showWhy } from './show/findings.ts';
import { asData, print } from './show/screen.ts';

export type ReportOptions = ObjectOptions & Readonly<{ output: 'text' | 'json' | 'yaml' }>;

export const isKeptByContents = (object: KubeObject): boolean =>
  isDeleting(object) || holdsOn(object).length > 0;

export const why = (name: ObjectName, options: ReportOptions): Promise<void> =>
  withCluster(options, async (cluster) => {
    const { object, snapshot, note } = await readSubjectOrRemains(
      cluster,
      name,
      options.namespace,
      isKeptByContents,
    );
    for (const line of [note, await absenceNoteOn(cluster, snapshot, object)])
      if (line) console.error(printableLines(line));
    const finding = explain(snapshot, object);
    const spell = spellFor(cluster.catalog, options);
    print(
      options.output === 'text'
        ? showWhy(finding, spell)
        : asData(spelledOut(finding, spell), options.output),
    );
  });
