import { sha256 } from '@leafward/model';
import * as z from 'zod';
import { compileCel } from '../../cel.ts';
import { at, each, parseShape } from '../../fault.ts';
import type { BuiltIn, StepResponse, Withheld } from '../../pipeline/step.ts';
import { compileRegexp } from '../../regexp.ts';
import type { FunctionResult, WantedResource } from '../api.ts';
import { celVariablesOf } from '../cel-variables.ts';
import { isUsage, usagesFor } from './usages.ts';

const inputSchema = () => {
  const [text, flag] = [z.string().nullish(), z.boolean().nullish()];
  return z.strictObject({
    apiVersion: text,
    kind: text,
    metadata: z.unknown().optional(),
    cacheTTL: text,
    enableDeletionSequencing: flag,
    replayDeletion: flag,
    resetCompositeReadiness: flag,
    usageVersion: text,
    rules: z
      .array(z.strictObject({ sequence: z.array(z.string()).nullish(), condition: text, deleteOnly: flag }))
      .nullish(),
  });
};

/** One place in a sequence: a regular expression over resource names. */
export type Entry = Readonly<{ pattern: string; among(names: Iterable<string>): string[] }>;

type Places = NonNullable<StepResponse['places']>;

export const sequencer: BuiltIn = (input = {}) => {
  const settings = parseShape(inputSchema(), input);
  const rules = each('rules', settings.rules, ({ sequence, condition, deleteOnly }) => ({
    id: sha256(JSON.stringify(sequence ?? [])).slice(0, 8),
    entries: each('sequence', sequence, compileEntry),
    holds: condition ? at('condition', () => compileCel(condition)) : undefined,
    skipped: `Skipping sequence [${sequence?.join(' ')}]: condition ${JSON.stringify(condition)} evaluated to false`,
    deleteOnly,
  }));

  return (request) => {
    const { observed, desired } = request;
    const resources = new Map(desired.resources);
    const withheld = new Map<string, Withheld>();
    const results: FunctionResult[] = [];
    const existing = [...observed.resources].filter(([, { resource }]) => !isUsage(resource));
    const names = new Set([...resources.keys(), ...existing.map(([name]) => name)]);

    const places = each('rules', rules, ({ id, entries, holds, skipped, deleteOnly }): Places => {
      const applies = !holds || at('condition', () => holds(celVariablesOf(request)));
      if (!applies) results.push({ severity: 'Normal', message: skipped });
      for (const [position, entry] of applies && !deleteOnly ? entries.entries() : []) {
        const message = observed.resources.has(entry.pattern)
          ? undefined
          : reasonToWait(entry, entries.slice(0, position), resources);
        if (!message) continue;
        results.push({ severity: 'Normal', message });
        for (const name of entry.among(resources.keys()).filter((name) => !observed.resources.has(name))) {
          withheld.set(name, { resource: resources.get(name)?.resource ?? {}, message });
          resources.delete(name);
        }
      }
      return applies || settings.enableDeletionSequencing ? placesOf(id, entries, names) : [];
    }).flat();

    if (settings.enableDeletionSequencing) {
      const usages = rules.flatMap(({ entries }) => usagesFor(entries, request, settings));
      for (const [name, resource] of usages) resources.set(name, { resource, ready: true });
    }
    const reset = settings.resetCompositeReadiness && withheld.size > 0;
    const composite = reset ? { ...desired.composite, ready: false } : desired.composite;
    return { desired: { composite, resources }, results, withheld, places, awaitedDetails: [] };
  };
};

function compileEntry(pattern: string): Entry {
  const search = compileRegexp(pattern.startsWith('^') || pattern.endsWith('$') ? pattern : `^${pattern}$`);
  // Most entries are plain names, which need no engine.
  const matches = /^[\w-]+$/.test(pattern) ? (name: string) => name === pattern : search;
  return { pattern, among: (names) => [...names].filter((name) => matches(name)) };
}

function reasonToWait(
  entry: Entry,
  earlier: readonly Entry[],
  resources: ReadonlyMap<string, WantedResource>,
) {
  for (const before of earlier) {
    const names = before.among(resources.keys());
    const ready = names.filter((name) => resources.get(name)?.ready).length;
    if (names.length > 0 && ready === names.length) continue;
    const state =
      names.length > 0 ? `is not fully ready (${ready} of ${names.length})` : 'does not exist yet';
    const [waiting, awaited] = [entry, before].map(({ pattern }) => JSON.stringify(pattern));
    return `Delaying creation of resource(s) matching ${waiting} because ${awaited} ${state}`;
  }
  return undefined;
}

/** A name that several entries match counts for the first, so that one sequence never makes a cycle. */
function placesOf(rule: string, entries: readonly Entry[], names: ReadonlySet<string>): Places {
  const unplaced = new Set(names);
  return entries.flatMap((entry, position) =>
    entry
      .among(unplaced)
      .filter((name) => unplaced.delete(name))
      .map((name) => [name, { rule, position }] as const),
  );
}
