import type { RolloutState } from '@leafward/model/api';
import type { RolloutsDocument } from '../documents.ts';
import { useDocument } from './hooks/use-document.ts';
import { Commands } from './parts/commands.tsx';
import { Age, Badge, Name } from './parts/labels.tsx';
import { Some } from './parts/lists.tsx';
import { Empty, Outdated, Pending } from './parts/notices.tsx';
import { Steps } from './parts/steps.tsx';
import { byGravity, counted, nameOf, TONES } from './words.ts';

const stepsOf = ({ stages, stage, phase }: RolloutState) =>
  stages.map((size, i) => ({
    title: `Stage ${i + 1}`,
    detail: size.endsWith('%') ? `${size} of its composites` : counted(Number(size), 'composite'),
    isDone: phase === 'Complete' || i + 1 < stage,
    tone: phase !== 'Complete' && i + 1 === stage ? TONES[phase] : undefined,
  }));

function Rollout({ current, history, commands }: RolloutsDocument[number]) {
  const { composition, phase, summary, moved, total, failures, startedAt, endedAt } = current;
  const others = history.filter(
    (other) => other.revision !== current.revision || other.startedAt !== startedAt,
  );
  return (
    <article class="sheet" data-tone={TONES[phase]}>
      <header class="line">
        <Badge word={phase} />
        <b class="name">{composition}</b>
        <Age since={endedAt ?? startedAt} />
      </header>
      <p class="message">{summary}</p>
      <Steps steps={stepsOf(current)} />
      <div class="meter" title={`${moved} of ${total} composites have moved`}>
        {moved > 0 && <span data-tone={TONES[phase]} style={{ flexGrow: moved }} />}
        {total > moved && <span class="rest" style={{ flexGrow: total - moved }} />}
      </div>
      <Some items={failures} first={5}>
        {({ claim, composite, message, since }) => (
          <div key={nameOf(composite)} class="affected">
            <p class="line">
              <Name object={claim ?? composite} />
              <Age since={since} />
            </p>
            <p class="message">{message}</p>
          </div>
        )}
      </Some>
      <Commands commands={commands} />
      {others.length > 0 && (
        <details>
          <summary>Its other rollouts</summary>
          {others.map((other) => (
            <div key={`${other.revision} ${other.startedAt}`} class="entry">
              <Badge word={other.phase} />
              <p>{other.summary}</p>
              <Age since={other.startedAt} />
            </div>
          ))}
        </details>
      )}
    </article>
  );
}

export function RolloutsPage() {
  const { document, error } = useDocument('rollouts');
  if (!document) return <Pending error={error} />;
  return (
    <section class="column" aria-label="Rollouts">
      <Outdated error={error} />
      {document.length === 0 ? (
        <Empty title="No rollouts">
          A Composition with the annotation <code>leafward.dev/rollout: "1,10%,100%"</code> moves its
          composites to each new revision in those stages.
        </Empty>
      ) : (
        <h1>Rollouts of Compositions</h1>
      )}
      <Some items={document.toSorted((a, b) => byGravity(a.current.phase, b.current.phase))} first={50}>
        {(rollout) => <Rollout key={rollout.current.composition} {...rollout} />}
      </Some>
    </section>
  );
}
