import type { ObjectDocument } from '../../documents.ts';
import { setParams } from '../hooks/use-route.ts';
import { Commands } from '../parts/commands.tsx';
import { Icon } from '../parts/icon.tsx';
import { Badge, Name } from '../parts/labels.tsx';
import { Some } from '../parts/lists.tsx';
import { Notes } from '../parts/notices.tsx';
import { byGravity, counted, tally } from '../words.ts';
import { Findings } from './findings.tsx';
import { type Stage, stagesOf } from './stages.ts';

const MAX_AFTER = 4;

function courseOf({ plan: { refused, waves, blocked, engine }, teardown }: ObjectDocument): string {
  if (teardown) return teardown.isOver ? 'The delete is over.' : 'The delete is under way.';
  const subject = engine === 'Crossplane' ? 'Under Crossplane, a delete' : 'A delete';
  if (refused) return `${subject} would be refused.`;
  if (blocked.length === 0) return `${subject} would take ${counted(waves.length, 'wave')}.`;
  return `${subject} would stop ${waves.length > 0 ? `after ${counted(waves.length, 'wave')}` : 'at once'}.`;
}

function Wave({ title, steps, entries, left }: Stage) {
  const toGo = new Set(left);
  return (
    <section class="wave">
      <h3>
        {title} {left.length === 0 && <Icon name="check" />}
      </h3>
      {steps.map(({ object, resource, note }) => (
        <div key={resource} class="entry" data-done={left.length < entries.length || undefined}>
          <Badge word="created" />
          <p>
            <Name object={object} resource={resource} />
            <small>{note}</small>
          </p>
        </div>
      ))}
      <Some items={entries.toSorted((a, b) => byGravity(a.outcome, b.outcome))} first={6}>
        {(entry) => {
          const { uid, outcome, object, resource, after, note } = entry;
          const awaited = after.length > MAX_AFTER ? counted(after.length, 'other') : after.join(', ');
          return (
            <div key={uid} class="entry" data-done={!toGo.has(entry) || undefined}>
              <Badge word={outcome} />
              <p>
                <Name object={object} resource={resource} />
                <small>{[awaited && `after ${awaited}`, note].filter(Boolean).join('; ')}</small>
              </p>
            </div>
          );
        }}
      </Some>
    </section>
  );
}

export function PlanTab({
  document,
  isForeground,
}: Readonly<{ document: ObjectDocument; isForeground: boolean }>) {
  const { plan, teardown, commands } = document;
  const outcomes = tally([...plan.waves.flat(), ...plan.blocked].map(({ outcome }) => outcome));
  return (
    <>
      <h2>{courseOf(document)}</h2>
      {teardown && <p class="faint">This is the plan as it stood at the start. History has the record.</p>}
      <p class="badges">
        {outcomes.map(([outcome, count]) => (
          <Badge key={outcome} word={outcome} count={count} />
        ))}
      </p>
      <Notes notes={plan.warnings} tone="warn" />
      {!teardown && <Findings findings={plan.causes} />}
      {stagesOf(document).map((stage) => (
        <Wave key={stage.title} {...stage} />
      ))}
      {!teardown && !plan.refused && (
        <>
          <label class="faint">
            <input
              type="checkbox"
              checked={isForeground}
              onChange={() => setParams({ cascade: isForeground ? undefined : 'foreground' })}
            />{' '}
            Delete in the foreground
          </label>
          <Commands commands={commands} />
        </>
      )}
    </>
  );
}
