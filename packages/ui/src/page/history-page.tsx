import type { HistoryRecord } from '@leafward/inspect/history/document';
import { useMemo } from 'preact/hooks';
import type { Params } from '../route.ts';
import { useDocument } from './hooks/use-document.ts';
import { Some } from './parts/lists.tsx';
import { Empty, Notes, Outdated, Pending } from './parts/notices.tsx';
import { RecordSheet } from './parts/record.tsx';
import { Choice, Search } from './parts/search.tsx';
import { matcher, nameOf } from './words.ts';

const textOf = ({ action, subject, claim, cause, resources }: HistoryRecord) =>
  [
    action,
    nameOf(subject),
    claim && nameOf(claim),
    cause.message,
    cause.user,
    ...resources.flatMap((it) => [nameOf(it), it.resource, it.externalName, it.fate]),
  ].join(' ');

const HOURS_IN = new Map([
  ['Last hour', 1],
  ['Last 12 hours', 12],
  ['Last 24 hours', 24],
  ['Last 7 days', 7 * 24],
]);

export function HistoryPage({ params: { q, namespace, fate, since } }: Readonly<{ params: Params }>) {
  const { document, error } = useDocument('history');
  const shown = useMemo(() => {
    const matches = matcher(q);
    const hours = HOURS_IN.get(since ?? '');
    return (document?.records ?? []).filter(
      (record) =>
        (!namespace || record.namespace === namespace) &&
        (!hours || Date.now() - Date.parse(record.time) <= hours * 3_600_000) &&
        (!fate || record.resources.some((resource) => resource.fate === fate)) &&
        (!q || matches(textOf(record))),
    );
  }, [document, q, namespace, fate, since]);
  if (!document) return <Pending error={error} />;
  const { records, notes } = document;
  const namespaces = [...new Set(records.flatMap((record) => record.namespace ?? []))].sort();
  return (
    <section class="column" aria-label="History">
      <Outdated error={error} />
      <Notes notes={notes} />
      {records.length === 0 ? (
        <Empty title="No records">Whatever Leafward destroys, archives or lets go is recorded here.</Empty>
      ) : (
        <>
          <h1>What was destroyed, archived or let go</h1>
          <div class="toolbar">
            <Search label="Search names and causes" value={q} />
            <Choice param="namespace" label="All namespaces" value={namespace} options={namespaces} />
            <Choice
              param="fate"
              label="Any fate"
              value={fate}
              options={['destroyed', 'archived', 'retained', 'released']}
            />
            <Choice param="since" label="Any time" value={since} options={[...HOURS_IN.keys()]} />
          </div>
          {shown.length === 0 && <Empty title="Nothing matches" />}
          <Some items={shown} first={50}>
            {(record) => <RecordSheet key={record.name} record={record} />}
          </Some>
        </>
      )}
    </section>
  );
}
