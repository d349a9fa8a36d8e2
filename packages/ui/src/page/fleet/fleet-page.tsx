import { FLEET_STATES, type StatusDocument } from '@leafward/inspect/status/document';
import { useMemo } from 'preact/hooks';
import type { Params } from '../../route.ts';
import type { Polled } from '../hooks/use-document.ts';
import { setParams } from '../hooks/use-route.ts';
import { Empty, Notes, Outdated, Pending } from '../parts/notices.tsx';
import { counted, labelOf, TONES } from '../words.ts';
import { Causes } from './causes.tsx';
import { filterFleet } from './filter.ts';
import { Members } from './members.tsx';

type Props = Readonly<{ fleet: StatusDocument; params: Params }>;

function headlineOf({ causes, members, counts }: StatusDocument): string {
  const alarms = causes.filter(({ needsAttention }) => needsAttention).length;
  if (alarms > 0) return `${counted(alarms, 'cause')} ${alarms === 1 ? 'needs' : 'need'} attention`;
  return counts.Ready === members.length ? 'Everything is ready' : 'Nothing needs attention';
}

function Summary({ fleet, params }: Props) {
  const { counts } = fleet;
  const states = FLEET_STATES.filter((state) => counts[state] > 0 || state === params.state);
  return (
    <header class="summary">
      <h1>{headlineOf(fleet)}</h1>
      <div class="meter">
        {states.map((state) => (
          <span key={state} data-tone={TONES[state]} style={{ flexGrow: counts[state] }} />
        ))}
      </div>
      <div class="chips">
        {states.map((state) => (
          <button
            key={state}
            type="button"
            data-tone={TONES[state]}
            aria-pressed={state === params.state}
            onClick={() => setParams({ state: state === params.state ? undefined : state })}
          >
            <b>{counts[state].toLocaleString('en')}</b> {labelOf(state)}
          </button>
        ))}
      </div>
    </header>
  );
}

function Fleet({ fleet, params, error }: Props & Readonly<{ error?: string }>) {
  const { q, state, namespace, kind, cause } = params;
  const shown = useMemo(
    () => filterFleet(fleet, { q, state, namespace, kind, cause }),
    [fleet, q, state, namespace, kind, cause],
  );
  return (
    <>
      <section class="fleet" aria-label="Fleet">
        <Outdated error={error} />
        <Notes notes={fleet.notes} />
        {fleet.members.length === 0 ? (
          <Empty title="Nothing here yet">
            Claims and composites appear on this page as soon as they are applied.
          </Empty>
        ) : (
          <>
            <Summary fleet={fleet} params={params} />
            <Members all={fleet.members} shown={shown} params={params} />
          </>
        )}
      </section>
      {fleet.causes.length > 0 && <Causes fleet={fleet} chosen={cause} />}
    </>
  );
}

export const FleetPage = ({
  status,
  params,
}: Readonly<{ status: Polled<StatusDocument>; params: Params }>) =>
  status.document ? (
    <Fleet fleet={status.document} params={params} error={status.error} />
  ) : (
    <Pending error={status.error} />
  );
