import { conditionOf, type JsonObject } from '@leafward/model';
import { Fault, need } from '../fault.ts';
import { readPath } from '../field-path.ts';
import { describeType } from '../values.ts';
import { type Compiler, compilePath } from './compiler.ts';
import type { ReadinessCheckSpec } from './schema.ts';

export type ReadinessCheck = (observed: JsonObject) => boolean;

export const hasCondition =
  (type: string, status: string): ReadinessCheck =>
  (observed) =>
    (conditionOf(observed, type)?.status ?? 'Unknown') === status;

export function compileReadinessCheck(spec: ReadinessCheckSpec, compiler: Compiler): ReadinessCheck {
  if (spec.type === 'None') return () => true;
  if (spec.type === 'MatchCondition') {
    return hasCondition(spec.matchCondition?.type ?? 'Ready', spec.matchCondition?.status ?? 'True');
  }
  const text = need(spec, 'fieldPath');
  const path = compilePath(text, 'fieldPath', compiler);
  if (spec.type === 'NonEmpty') return (observed) => readPath(observed, path()) !== undefined;
  const wanted = wantedValue(spec);
  return (observed) => {
    const value = readPath(observed, path());
    if (value !== undefined && typeof value !== typeof wanted) {
      throw new Fault(`${text} is ${describeType(value)}, not ${describeType(wanted)}`);
    }
    return value === wanted;
  };
}

function wantedValue(spec: ReadinessCheckSpec): string | number | boolean {
  if (spec.type === 'MatchString') return need(spec, 'matchString');
  if (spec.type === 'MatchInteger') return need(spec, 'matchInteger');
  return spec.type === 'MatchTrue';
}
