import { dig, isRecord, sameJson } from '@leafward/model';
import { Fault } from '../fault.ts';
import { describeType, put } from '../values.ts';
import type { Dialect } from './dialect.ts';
import type { PatchSpec } from './schema.ts';

export type MergeRule = Readonly<{
  /** The destination wins a conflict. */
  keep: boolean;
  append: boolean;
  /**
   * Crossplane skips items that are already there only in the outermost array. Where the destination is
   * live, an inner one would then grow with every pass.
   */
  distinctWithin: boolean;
}>;

/** Undefined means that the value is replaced. */
export function mergeRuleOf(policy: PatchSpec['policy'], dialect: Dialect): MergeRule | undefined {
  const distinctWithin = dialect.mergesWithLive;
  if (dialect.mergeField === 'mergeOptions') {
    const options = policy?.mergeOptions;
    return options
      ? { keep: !!options.keepMapValues, append: !!options.appendSlice, distinctWithin }
      : undefined;
  }
  const name = policy?.toFieldPath ?? 'Replace';
  if (name === 'Replace') return undefined;
  return { keep: name.startsWith('Merge'), append: name.includes('AppendArray'), distinctWithin };
}

/** Merges as Go's mergo library does, which Crossplane uses. Changes neither value. */
export function merge(old: unknown, value: unknown, rule: MergeRule): unknown {
  return old === undefined || old === null || value === null ? value : mergeField(old, value, rule, true);
}

const isEmpty = (value: unknown): boolean =>
  !value || (typeof value === 'object' && Object.keys(value).length === 0);

function mergeField(old: unknown, value: unknown, rule: MergeRule, distinct: boolean): unknown {
  if (value === null) return rule.keep ? old : null;
  if (Array.isArray(value) && rule.append && old !== undefined && old !== null) {
    if (!Array.isArray(old)) throw new Fault(`cannot append an array to ${describeType(old)}`);
    const added = distinct ? value.filter((item) => !old.some((other) => sameJson(item, other))) : value;
    return isEmpty(old) ? value : [...old, ...added];
  }
  if (isEmpty(old)) return value;
  if (!isRecord(old) || !isRecord(value)) return rule.keep ? old : value;
  const merged = { ...old };
  for (const [field, item] of Object.entries(value)) {
    const result = mergeField(dig(old, field), item, rule, rule.distinctWithin);
    if (result !== undefined) put(merged, field, result);
  }
  return merged;
}
