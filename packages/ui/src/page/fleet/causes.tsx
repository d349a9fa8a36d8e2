import type { Member, Occurrence, RootCause, StatusDocument } from '@leafward/inspect/status/document';
import { useMemo, useState } from 'preact/hooks';
import { setParams } from '../hooks/use-route.ts';
import { Commands } from '../parts/commands.tsx';
import { Age, Badge, Name } from '../parts/labels.tsx';
import { Some } from '../parts/lists.tsx';
import { TONES } from '../words.ts';

type Members = ReadonlyMap<string, Member>;

function Affected({ occurrence, members }: Readonly<{ occurrence: Occurrence; members: Members }>) {
  const member = members.get(occurrence.member);
  return (
    <div class="affected">
      <p>
        {member && <Name object={member.object} />}
        {occurrence.resource && <span class="faint"> › {occurrence.resource}</span>}
      </p>
      <Commands commands={occurrence.remedies} />
    </div>
  );
}

function Cause({
  cause,
  members,
  isChosen,
}: Readonly<{ cause: RootCause; members: Members; isChosen: boolean }>) {
  const { id, state, subject, message, since, remedies, occurrences } = cause;
  const [isOpen, setOpen] = useState(false);
  const isSingle = occurrences.length === 1;
  return (
    <article class="sheet" data-tone={TONES[state]} aria-current={isChosen || undefined}>
      <header class="line">
        <Badge word={state} />
        <Name object={subject} />
        <Age since={since} />
      </header>
      <p class="message">{message}</p>
      <Commands commands={remedies} />
      {(isSingle || isOpen) && (
        <Some items={occurrences} first={10}>
          {(occurrence) => <Affected occurrence={occurrence} members={members} />}
        </Some>
      )}
      {occurrences.length > 1 && (
        <footer class="line">
          <button
            type="button"
            class="link"
            aria-pressed={isChosen}
            onClick={() => setParams({ cause: isChosen ? undefined : id })}
          >
            {isChosen
              ? 'List the whole fleet'
              : `List the ${cause.members.length.toLocaleString('en')} affected`}
          </button>
          <button type="button" class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? 'Hide details' : 'Details'}
          </button>
        </footer>
      )}
    </article>
  );
}

export function Causes({ fleet, chosen }: Readonly<{ fleet: StatusDocument; chosen?: string }>) {
  const members = useMemo(() => new Map(fleet.members.map((member) => [member.key, member])), [fleet]);
  const sections = [
    ['Needs attention', fleet.causes.filter(({ needsAttention }) => needsAttention)],
    ['Under way', fleet.causes.filter(({ needsAttention }) => !needsAttention)],
  ] as const;
  return (
    <aside class="panel" aria-label="Causes">
      {sections
        .filter(([, causes]) => causes.length > 0)
        .map(([title, causes]) => (
          <section key={title} class="stack">
            <h3>{title}</h3>
            <Some items={causes} first={20}>
              {(cause) => (
                <Cause key={cause.id} cause={cause} members={members} isChosen={cause.id === chosen} />
              )}
            </Some>
          </section>
        ))}
    </aside>
  );
}
