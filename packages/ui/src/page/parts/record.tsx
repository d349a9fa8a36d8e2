import type { HistoryRecord } from '@leafward/inspect/history/document';
import { byGravity, nameOf, pathOf } from '../words.ts';
import { Badge } from './labels.tsx';
import { Some } from './lists.tsx';

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** What it names has usually gone, so nothing in it is a link. */
export function RecordSheet({ record }: Readonly<{ record: HistoryRecord }>) {
  const { time, action, subject, claim = subject, cause, resources, unfinished, remaining } = record;
  const toGo = new Set(remaining);
  const asker = [cause.user && `by ${cause.user}`, cause.client && `with ${cause.client}`]
    .filter(Boolean)
    .join(' ');
  return (
    <article class="sheet record">
      <header class="line">
        <span class="name" title={nameOf(subject)}>
          {action} of <b>{pathOf(claim)}</b> <span class="faint">{claim.kind}</span>
        </span>
        {unfinished && <Badge word="Deleting" />}
        <time class="age" dateTime={time} title={time}>
          {TIME.format(Date.parse(time) || 0)}
        </time>
      </header>
      <p class="message">
        {cause.message} {asker && <span class="faint">(asked {asker})</span>}
      </p>
      <Some items={resources.toSorted((a, b) => byGravity(a.fate, b.fate))} first={10}>
        {(resource) => (
          <div key={resource.uid} class="entry">
            <Badge word={resource.fate} />
            <p>
              <b>{resource.resource}</b> <span class="faint">{nameOf(resource)}</span>
              {toGo.has(resource.uid) && <small>It has not gone yet.</small>}
              {resource.cause && <small>{resource.cause.message}</small>}
            </p>
            {resource.externalName && <code title="Its external name">{resource.externalName}</code>}
          </div>
        )}
      </Some>
    </article>
  );
}
