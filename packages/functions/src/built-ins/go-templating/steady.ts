import { createHash, randomBytes } from 'node:crypto';
import QuickLRU from 'quick-lru';
import { MILLISECOND, SECOND } from '../../go/duration.ts';
import type { FunctionRequest, FunctionResponse } from '../api.ts';
import { Memory, presentTime, RememberingHost } from './host.ts';
import type { Program, Rendered } from './program.ts';

// Each write brings another reconcile. If that drew new random values or read a new time, it would write again, for
// ever. So a composite keeps its values and its time until there is a reason for new ones.

const memories = new QuickLRU<string, Memory>({ maxSize: 20_000 });

const LONGEST_REST_MS = 30_000;
/** Far enough ahead to change both the seconds and the minutes. */
const A_MOMENT = 61n * SECOND;

type Attempt = Readonly<{ host: RememberingHost; rendered?: Rendered; error?: unknown }>;

/** A template that reads the clock is rendered again after `ttlMs`. Any other needs no polling. */
export async function renderSteadily(
  program: Program,
  request: FunctionRequest,
  ttlMs: number,
): Promise<FunctionResponse> {
  const { uid, namespace, name } = request.observed.composite.resource.metadata;
  const key = [program.digest, uid, namespace, name].join(' ');
  const recall = () => memories.get(key) ?? (memories.set(key, new Memory()).get(key) as Memory);

  async function attempt(time?: bigint): Promise<Attempt> {
    let host = new RememberingHost(recall, time);
    const newHost = () => (host = new RememberingHost(recall, time));
    try {
      const rendered = await program.render(request, newHost);
      return { host, rendered };
    } catch (error) {
      return { host, error };
    }
  }

  let result = await attempt();
  const memory = memories.get(key);
  if (memory && noteLosses(memory, request, result.host.hasDrawn ? result.rendered?.response : undefined)) {
    memory.seed = randomBytes(memory.seed.length);
    result = await attempt();
  }
  if (memory && result.host.hasReadClock) {
    const present = presentTime();
    const isRested =
      present - memory.time >= BigInt(Math.ceil(Math.min(ttlMs / 2, LONGEST_REST_MS))) * MILLISECOND;
    if (isRested) {
      const fresh = await attempt(present);
      const isNews = !memory.outputs.has(digestOf(result));
      if (isNews || timeMatters(textOf(result), textOf(fresh), textOf(await attempt(present + A_MOMENT)))) {
        [memory.time, result] = [present, fresh];
        memory.outputs.clear();
      }
    }
    memory.outputs.set(digestOf(result), true);
  }
  if (!result.rendered) throw result.error;
  return { ...result.rendered.response, ttlMs: result.host.hasReadClock ? ttlMs : undefined };
}

const textOf = ({ rendered }: Attempt) => rendered?.text;
const digestOf = (attempt: Attempt) =>
  createHash('sha256')
    .update(textOf(attempt) ?? '')
    .digest('base64');

/**
 * Whether the present changes the output in more than its timestamps, which are the lines that would be different
 * again in a moment. Undefined stands for a failure.
 */
export function timeMatters(
  held: string | undefined,
  present: string | undefined,
  soon: string | undefined,
): boolean {
  if (held === undefined || present === undefined) return true;
  const [before, now, next] = [held.split('\n'), present.split('\n'), (soon ?? present).split('\n')];
  return (
    before.length !== now.length || now.some((line, index) => line !== before[index] && line === next[index])
  );
}

/** Whether a resource that is still wanted has gone. Deleting a Secret is how people ask for a new password. */
function noteLosses(
  { resources }: Memory,
  { observed }: FunctionRequest,
  response?: FunctionResponse,
): boolean {
  for (const [name, { resource }] of observed.resources)
    resources.set(name, { ...resources.get(name), uid: resource.metadata.uid });
  const lost = [...resources].filter(
    ([name, { uid, replaced }]) =>
      uid !== replaced && !observed.resources.has(name) && response?.desired?.resources.has(name),
  );
  for (const [name, { uid }] of lost) resources.set(name, { uid, replaced: uid });
  return lost.length > 0;
}
