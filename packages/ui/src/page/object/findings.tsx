import { refKey } from '@leafward/model/object';
import type { Why } from '../../documents.ts';
import { Commands } from '../parts/commands.tsx';
import { Age, isWhole, Name } from '../parts/labels.tsx';
import { Some } from '../parts/lists.tsx';

export const waitsForPerson = (why: Why): boolean => why.needsPerson || why.causes.some(waitsForPerson);

/** The keys of the objects at which a wait ends that needs a person. */
export const culpritsOf = ({ needsPerson, object, causes }: Why): string[] =>
  needsPerson && isWhole(object) ? [refKey(object)] : causes.flatMap(culpritsOf);

function toneOf({ needsPerson, reason, causes }: Why) {
  if (needsPerson) return 'bad';
  if (reason === 'Ready') return 'good';
  if (reason === 'Deleting') return 'going';
  return reason === 'NotReady' && causes.length === 0 ? 'warn' : 'plain';
}

/** Each wait with its causes beneath it, those that need a person first. */
export const Findings = ({ findings }: Readonly<{ findings: readonly Why[] }>) => (
  <Some items={findings.toSorted((a, b) => Number(waitsForPerson(b)) - Number(waitsForPerson(a)))} first={8}>
    {(why) => (
      <div class="finding" data-tone={toneOf(why)}>
        <div>
          <p class="line">
            <Name object={why.object} resource={why.resource} />
            <Age since={why.since} />
          </p>
          <p class="message">{why.message}</p>
          <Commands commands={why.remedies} />
        </div>
        <Findings findings={why.causes} />
      </div>
    )}
  </Some>
);
