import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { UserError } from '@leafward/model';
import type { Plan } from './measure.ts';

/** Each round's value, by system and measure. */
export type Results = Record<string, Record<string, number[]>>;

/** A round at full size takes an hour, so each figure is kept as it comes, and a later run adds to them. */
export function openResults(file: string | undefined, { parts: _, ...sizes }: Plan) {
  const kept = file && existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { sizes, results: {} };
  const differences = Object.keys({ ...kept.sizes, ...sizes })
    .filter((name) => kept.sizes[name] !== sizes[name])
    .map((name) => `${name} was ${kept.sizes[name] ?? 'not set'}`);
  if (differences.length > 0)
    throw new UserError(`${file} has figures for other options: ${differences.join(', ')}`);
  const results: Results = kept.results;
  const save = () => file && writeFileSync(file, JSON.stringify(kept));
  // A path that cannot be written should fail now, and not after the first measure.
  save();
  return {
    results,
    add(system: string, measure: string, value: number) {
      results[system] = { ...results[system], [measure]: [...(results[system]?.[measure] ?? []), value] };
      save();
    },
  };
}
