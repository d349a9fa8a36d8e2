import { holdsOn, isDeleting, type KubeObject } from '@leafward/core/objects';
import { explain } from '@leafward/teardown';
import { type ObjectOptions, withCluster } from '../cluster/resolve.ts';
import type { ObjectName } from '../commands/object-command.ts';
import { readSubjectOrRemains } from './read/subject.ts';
import { spelledOut, spellFor } from './show/commands.ts';
import { showWhy } from './show/findings.ts';
import { asData, print } from './show/screen.ts';

export type ReportOptions = ObjectOptions & Readonly<{ output: 'text' | 'json' | 'yaml' }>;

export const isKeptByContents = (object: KubeObject): boolean =>
  isDeleting(object) || holdsOn(object).length > 0;

export const why = (name: ObjectName, options: ReportOptions): Promise<void> =>
  withCluster(options, async (cluster) => {
    const { object, snapshot } = await readSubjectOrRemains(
      cluster,
      name,
      options.namespace,
      isKeptByContents,
    );
    const finding = explain(snapshot, object);
    const spell = spellFor(cluster.catalog, options);
    print(
      options.output === 'text'
        ? showWhy(finding, spell)
        : asData(spelledOut(finding, spell), options.output),
    );
  });
