import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@leafward/model';
import pMap from 'p-map';
import { pluralOf } from '../../rig/builders.ts';
import { reaches } from './end-state.ts';
import { FAULTS } from './faults.ts';
import { SCENARIOS } from './scenarios.ts';

const RUNS_AT_ONCE = 36;
const KILLS_PER_RESTART = 48;
const LAG_MS = 1_500;
/** Longer than a late write takes to land, and than the controllers put off news of progress. */
const QUIET_MS = 700;

/** Calls back with each request of the run and its name, such as `patch-things.2`. */
function onEachRequest(run, answer) {
  const counts = new Map();
  const inner = run.intercept;
  run.intercept = (request, forward) => {
    const sort = `${request.method.toLowerCase()}-${request.resource}${request.subresource.replace('/', '-')}`;
    counts.set(sort, (counts.get(sort) ?? 0) + 1);
    return answer(`${sort}.${counts.get(sort)}`, request, (it) => inner(it, forward));
  };
  return () => {
    run.intercept = inner;
  };
}

async function prepare(run, scenario) {
  const given = await scenario.given?.(run);
  if (given) await run.quiet(QUIET_MS);
  return given;
}

/** Plays a scenario with no fault, and gives each position at which one can strike. The run stays as the model. */
export async function survey(lab, name) {
  const scenario = SCENARIOS[name];
  const model = await lab.newRun();
  const requests = [];
  try {
    const given = await prepare(model, scenario);
    const before = model.changes.length;
    const stop = onEachRequest(model, (at, request, forward) => {
      requests.push({ at, ...request });
      return forward(request);
    });
    await scenario.when(model, given);
    await model.quiet(2 * QUIET_MS);
    stop();
    model.check();
    const changed = new Set(model.changes.slice(before).map(({ object }) => pluralOf(object.kind)));
    const starts = [...changed].map((resource) => ({ at: `start-${resource}`, resource }));
    return Object.entries(FAULTS).flatMap(([fault, { suits, begin }]) =>
      [...requests.filter(suits), ...(begin ? starts : [])].map(({ at, resource }) => ({
        id: `${name}:${fault}:${at}`,
        scenario,
        fault: FAULTS[fault],
        at,
        resource,
        model,
      })),
    );
  } catch (cause) {
    throw new Error(`${name} failed with no fault: ${messageOf(cause)}\n${model.describe()}`, { cause });
  }
}

/** Plays the scenario with one fault. `position.sabotage` may switch a safeguard off for this run. */
async function attempt(lab, position, onStrike = () => {}) {
  const { id, scenario, fault, at, resource, model, sabotage, lagMs = LAG_MS } = position;
  const run = await lab.newRun();
  const outcome = { id, struck: false, failure: undefined };
  const strike = () => {
    outcome.struck = true;
    onStrike(run);
  };
  try {
    if (sabotage) run.intercept = sabotage();
    const given = await prepare(run, scenario);
    const disarm = onEachRequest(run, async (name, request, forward) => {
      if (name !== at) return forward(request);
      return Promise.resolve(fault.strike(request, forward, { run, lagMs })).finally(strike);
    });
    if (at.startsWith('start-')) {
      fault.begin(resource, { run, lagMs });
      strike();
    }
    await scenario.when(run, given);
    run.check();
    const settle = async () => {
      await reaches(run, model, { tally: !scenario.races, stateOf: scenario.endState });
      await run.until('the restart', () => !run.isCutOff && lab.isUp);
      await run.quiet(QUIET_MS);
    };
    // The second time shows that it stays there.
    await settle();
    disarm();
    await settle();
    await scenario.clear?.(run);
    await run.clear();
    run.check();
  } catch (error) {
    // The audit log may have been behind at the last check, and a broken promise is the likely cause of a wait.
    const causes = new Set([...run.findings(), ...messageOf(error).split('\n')]);
    outcome.failure = `${[...causes].join('\n')}\n${run.describe()}\nRepeat it with: pnpm faults --position ${id}`;
  }
  run.close();
  return outcome;
}

/** Brings each run to its position, or to its end, and then kills the controllers once for all of them. */
async function attemptKills(lab, positions) {
  const cutOff = [];
  const outcomes = [];
  const reach = (position) =>
    new Promise((resolve) => {
      outcomes.push(
        attempt(lab, position, (run) => resolve(cutOff.push({ run, position }))).finally(resolve),
      );
    });
  await pMap(positions, reach, { concurrency: RUNS_AT_ONCE });
  await lab.crash(async () => {
    // The collector and the provider carry on meanwhile.
    await sleep(QUIET_MS);
    for (const { run, position } of cutOff) {
      // If it waits in vain, the run's outcome says so.
      if (position.restartsAfter) await lab.rig.eventually(() => position.restartsAfter(run)).catch(() => {});
      run.isCutOff = false;
    }
  });
  return Promise.all(outcomes);
}

/** Tries each position, and reports each outcome. */
export async function explore(lab, positions, report = () => {}) {
  const outcomes = [];
  const note = (outcome) => report(outcome, outcomes.push(outcome));
  const kills = positions.filter(({ fault }) => fault.kills);
  while (kills.length > 0) (await attemptKills(lab, kills.splice(0, KILLS_PER_RESTART))).forEach(note);
  // A watch is shared, so runs that disturb the same one go together, and the other kinds stay fresh.
  const others = positions
    .filter(({ fault }) => !fault.kills)
    .sort((a, b) => a.resource.localeCompare(b.resource));
  await pMap(others, async (position) => note(await attempt(lab, position)), { concurrency: RUNS_AT_ONCE });
  return outcomes;
}

export const surveyAll = async (lab, names = Object.keys(SCENARIOS)) =>
  (await Promise.all(names.map((name) => survey(lab, name)))).flat();
