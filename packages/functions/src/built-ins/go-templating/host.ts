import { createHash, randomBytes } from 'node:crypto';
import { Mutex } from 'async-mutex';
import QuickLRU from 'quick-lru';
import { Fault } from '../../fault.ts';
import type { Bytes } from '../../go/bytes.ts';
import { MILLISECOND } from '../../go/duration.ts';
import { spend, spendOnBytes } from '../../go/template/budget.ts';
import { show } from '../../go/template/print.ts';
import { type Host, type Place, Suspended } from '../../go/template/run.ts';
import { Dict, Integer, List, type Value } from '../../go/template/values.ts';
import { TEMPLATE_LIMITS } from '../../limits.ts';

export const presentTime = (): bigint => BigInt(Date.now()) * MILLISECOND;

/** What makes a template give one composite the same values again. Losing it costs one write, and no safety. */
export class Memory {
  seed = randomBytes(32);
  /** What `now` gives. */
  time = presentTime();
  /** Digests of what was rendered at that time. */
  readonly outputs = new QuickLRU<string, true>({ maxSize: 8 });
  /** The UID last seen under each resource name, and that of the last one whose loss brought a new seed. */
  readonly resources = new Map<string, Readonly<{ uid?: string; replaced?: string }>>();
  readonly slowResults = new QuickLRU<string, Readonly<{ value: Value } | { fault: Fault }>>({
    maxSize: TEMPLATE_LIMITS.slowCalls * 4,
  });
}

/** One at a time leaves the thread pool free for name lookups and files. */
const slowWork = new Mutex();

const NAMING_KEYS = ['resource', 'metadata'];

/** An item is known by its plain fields and its name, which stay when it moves in a list or its status changes. */
function identityOf(item: Value): unknown {
  spend(1);
  if (item instanceof List) return item.items.map(identityOf);
  if (!(item instanceof Dict)) return show(item);
  const isPlain = (key: string, value: Value) =>
    key !== 'resourceVersion' &&
    key !== 'generation' &&
    (typeof value !== 'object' || value instanceof Integer);
  return item
    .ordered()
    .filter(([key, value]) => NAMING_KEYS.includes(key) || isPlain(key, value))
    .map(([key, value]) => [key, identityOf(value)]);
}

/** Serves one evaluation from a composite's memory, which is made only if the template needs it. */
export class RememberingHost implements Host {
  hasReadClock = false;
  hasDrawn = false;
  readonly #draws = new Map<string, number>();
  readonly #slowCalls = new Set<string>();

  constructor(
    private readonly memory: () => Memory,
    /** In place of the one in the memory. */
    private readonly time?: bigint,
  ) {}

  now(): bigint {
    this.hasReadClock = true;
    return this.time ?? this.memory().time;
  }

  /**
   * A draw depends on its place, and not on how many came before it. Otherwise a password that is drawn only while
   * its Secret is missing would be handed on to the next Secret.
   */
  random(length: number, { at, trail }: Place): Buffer {
    this.hasDrawn = true;
    const way = trail.map(({ at: from, key, item }) => [
      from,
      typeof key === 'string' ? key : identityOf(item),
    ]);
    const place = JSON.stringify([at, way]);
    spendOnBytes(place.length);
    const count = this.#draws.get(place) ?? 0;
    this.#draws.set(place, count + 1);
    // Node.js cannot make a digest of no bytes.
    const stream = createHash('shake256', { outputLength: length + 1 }).update(this.memory().seed);
    return stream.update(`${count} ${place}`).digest().subarray(0, length);
  }

  slow(inputs: readonly Bytes[], work: () => Promise<Value>): Value {
    spend(100);
    const key = createHash('sha256').update(JSON.stringify(inputs)).digest('base64');
    if (this.#slowCalls.add(key).size > TEMPLATE_LIMITS.slowCalls)
      throw new Fault(
        `a template may make ${TEMPLATE_LIMITS.slowCalls} password hashes, keys and certificates at most`,
      );
    const { slowResults } = this.memory();
    const result = slowResults.get(key);
    if (result && 'fault' in result) throw result.fault;
    if (result) return result.value;
    throw new Suspended(
      slowWork.runExclusive(work).then(
        (value) => slowResults.set(key, { value }),
        // A library's message could quote a key.
        (error) =>
          slowResults.set(key, {
            fault: error instanceof Fault ? error : new Fault('its arguments are not valid'),
          }),
      ),
    );
  }
}
