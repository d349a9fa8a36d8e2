import { Fault } from '../fault.ts';
import { complaintIn, wantsInteger } from '../go/complaints.ts';
import { sprintf } from '../go/sprintf.ts';
import { withIntegers } from '../go/types.ts';
import type { Dialect } from './dialect.ts';
import type { Patch } from './patch.ts';

const SAMPLES = new Map<unknown, unknown>([
  ['string', '1'],
  ['boolean', true],
  ['integer', 1],
  ['number', 1.5],
]);

/** Tries a patch's formats on samples of its sources' schema types, and returns Go's first complaint. */
export function probeFormats(patch: Patch, dialect: Dialect, types: readonly unknown[]): string | undefined {
  const samples = types.map((type) => SAMPLES.get(type) ?? 1);
  const complaint = firstComplaint(patch, dialect.readsIntegers ? samples.map(withIntegers) : samples);
  // Where a type is a guess, only what is wrong for every type counts.
  const isSure = types.every((type) => SAMPLES.has(type));
  return complaint && (isSure || wantsInteger(complaint)) ? complaint : undefined;
}

function firstComplaint({ combineFormat, transforms }: Patch, samples: readonly unknown[]) {
  try {
    let value = combineFormat === undefined ? samples[0] : sprintf(combineFormat, samples);
    for (const transform of transforms) {
      if (complaintIn(value)) break;
      value = transform(value);
    }
    return complaintIn(value);
  } catch (error) {
    // A sample need not be among a map's keys, or match a pattern.
    if (error instanceof Fault) return undefined;
    throw error;
  }
}
