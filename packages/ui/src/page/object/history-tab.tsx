import type { ObjectRef } from '@leafward/model/object';
import { useDocument } from '../hooks/use-document.ts';
import { Some } from '../parts/lists.tsx';
import { Notes, Outdated, Pending } from '../parts/notices.tsx';
import { RecordSheet } from '../parts/record.tsx';

export function HistoryTab({ object: { kind, name, namespace } }: Readonly<{ object: ObjectRef }>) {
  const { document, error } = useDocument('history', { kind, name, namespace });
  if (!document) return <Pending error={error} />;
  return (
    <>
      <Outdated error={error} />
      <Notes notes={document.notes} />
      {document.records.length === 0 && <p class="faint">No record names this object.</p>}
      <Some items={document.records} first={10}>
        {(record) => <RecordSheet key={record.name} record={record} />}
      </Some>
    </>
  );
}
