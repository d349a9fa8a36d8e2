import { historyQueryOf } from '@leafward/inspect/history/query';
import { readHistory } from '@leafward/inspect/history/read';
import { showHistory } from '@leafward/inspect/history/show';
import { type ObjectName, withCluster } from '@leafward/inspect/resolve';
import { spellFor } from '@leafward/inspect/spell';
import type { StatusDocument } from '@leafward/inspect/status/document';
import { followStatus, readStatus } from '@leafward/inspect/status/read';
import { showStatus } from '@leafward/inspect/status/show';
import { asData, print, redraw } from './explain/show/screen.ts';
import type { ReportOptions } from './explain/why.ts';

const EXIT_NEEDS_ATTENTION = 3;

type Options = ReportOptions & Readonly<{ allNamespaces?: boolean }>;
type StatusOptions = Options &
  Readonly<{ selector?: string; all?: boolean; check?: boolean; watch?: boolean }>;

const placeOf = (namespace?: string) => (namespace ? `in the namespace ${namespace}` : 'in the cluster');

/** What has scrolled off cannot be drawn over. The summary and the notes come last. */
function fitted(lines: readonly string[]): readonly string[] {
  const { rows, columns } = process.stdout;
  const heightOf = (some: readonly string[]) =>
    some.reduce((sum, it) => sum + Math.ceil((it.length || 1) / columns), 0);
  const end = lines.lastIndexOf('');
  if (end < 0 || !(heightOf(lines) >= rows)) return lines;
  const tail = ['…', ...lines.slice(end)];
  const head = lines.slice(0, end);
  while (head.length > 0 && heightOf([...head, ...tail]) >= rows)
    head.length = Math.min(head.length - 1, rows);
  return [...head, ...tail];
}

export const status = (options: StatusOptions): Promise<void> =>
  withCluster(options, async (cluster) => {
    const { output, selector, allNamespaces } = options;
    const namespace = allNamespaces
      ? undefined
      : (options.namespace ?? cluster.client.transport.endpoint.namespace);
    const where = `${selector ? `with ${selector} ` : ''}${placeOf(namespace)}`;
    const show = (document: StatusDocument) =>
      output === 'text' ? showStatus(document, where, options.all) : asData(document, output);
    const spell = spellFor(cluster.catalog, options);
    if (!options.watch) {
      const document = await readStatus(cluster, { namespace, selector }, spell);
      if (options.check && document.needsAttention) process.exitCode = EXIT_NEEDS_ATTENTION;
      return print(show(document));
    }
    let last: StatusDocument | undefined;
    for await (const document of followStatus(cluster, { namespace, selector }, spell)) {
      if (process.stdout.isTTY && output === 'text') redraw(fitted(show(document)));
      else if (document !== last)
        print([...(last ? [output === 'json' ? '' : '---'] : []), ...show(document)]);
      last = document;
    }
  });

export const history = (name: ObjectName | undefined, options: Options & Readonly<{ since?: number }>) =>
  withCluster(options, async (cluster) => {
    const query = await historyQueryOf(cluster, { ...options, name });
    const document = await readHistory(cluster, query);
    const about = [
      name && `for ${name.type}/${name.name} `,
      options.since && 'for that time ',
      placeOf(query.namespace),
      query.namespace && !options.namespace && '; -A looks at the whole cluster',
    ]
      .filter(Boolean)
      .join('');
    print(options.output === 'text' ? showHistory(document, about) : asData(document, options.output));
  });
