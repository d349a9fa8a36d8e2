import { Fault } from '../../fault.ts';
import { TEMPLATE_LIMITS } from '../../limits.ts';

// A template is evaluated without a pause, so one count serves every function that works for it.

export class OutOfSteps extends Fault {}

const BYTES_PER_STEP = 32;
const ITEMS_PER_STEP = 4;
const STEPS_BETWEEN_CLOCK_READS = 10_000;

let allowed = Infinity;
let spent = 0;
let nextCheck = Infinity;
let deadline = Infinity;

/** Runs `work`, which throws `OutOfSteps` once it has taken more than this many, or their share of the time. */
export function withinSteps<T>(steps: number, work: () => T): T {
  [allowed, spent, nextCheck] = [steps, 0, Math.min(steps, STEPS_BETWEEN_CLOCK_READS)];
  deadline = performance.now() + (TEMPLATE_LIMITS.milliseconds * steps) / TEMPLATE_LIMITS.steps;
  try {
    return work();
  } finally {
    [nextCheck, deadline] = [Infinity, Infinity];
  }
}

export function spend(steps: number): void {
  spent += steps;
  if (spent <= nextCheck) return;
  if (spent > allowed) throw new OutOfSteps(`the template takes more than ${allowed} steps`);
  checkDeadline();
  nextCheck = Math.min(allowed, spent + STEPS_BETWEEN_CLOCK_READS);
}

/** For work whose cost cannot be told beforehand. */
export function checkDeadline(): void {
  if (performance.now() > deadline)
    throw new OutOfSteps(`the template takes more than ${TEMPLATE_LIMITS.milliseconds / 1000} s`);
}

export const spendOnItems = (count: number): void => spend(count / ITEMS_PER_STEP);
export const spendOnBytes = (count: number): void => spend(count / BYTES_PER_STEP);

export function checkLength(length: number): void {
  if (length > TEMPLATE_LIMITS.bytes)
    throw new Fault(`the text would be longer than ${TEMPLATE_LIMITS.bytes / 2 ** 20} MiB`);
}

/** Counts a string that was made, or is about to be. */
export function allocate(length: number): void {
  checkLength(length);
  spendOnBytes(length);
}

export function joinWithinLimit(parts: readonly string[], separator: string): string {
  allocate(parts.reduce((length, part) => length + part.length + separator.length, 0));
  return parts.join(separator);
}
