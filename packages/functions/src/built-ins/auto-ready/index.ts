import { dig, digRecord, groupOf, type JsonObject, type Manifest, versionOf } from '@leafward/model';
import * as z from 'zod';
import { compileCel } from '../../cel.ts';
import { at, faultsOf, parseShape } from '../../fault.ts';
import { parseFieldPath, readPath } from '../../field-path.ts';
import type { BuiltIn } from '../../pipeline/step.ts';
import type { FunctionResult } from '../api.ts';
import { isHealthy } from './health-checks.ts';

const inputSchema = () =>
  z.object({
    celHealthCheckCustomization: z.record(z.string(), z.string()).nullish(),
    celHealthCheckCustomizationFrom: z.string().nullish(),
  });

export const autoReady: BuiltIn = (input = {}) => {
  const { celHealthCheckCustomization: given, celHealthCheckCustomizationFrom: from } = parseShape(
    inputSchema(),
    input,
  );
  const contextPath = from ? at('celHealthCheckCustomizationFrom', () => parseFieldPath(from)) : undefined;
  const inline = new Map(
    Object.entries(given ?? {}).map(([key, rule]) => [
      key,
      at(`celHealthCheckCustomization[${key}]`, () => compileCel(rule)),
    ]),
  );

  function customReadiness(object: Manifest, context: JsonObject): boolean | undefined {
    const key = `${groupOf(object)}_${versionOf(object)}_${object.kind}`;
    const shared = contextPath && dig(digRecord(readPath(context, contextPath)), key);
    return at(`the health check ${key}`, () => {
      const check = inline.get(key) ?? (typeof shared === 'string' ? compileCel(shared) : undefined);
      return check?.({ object });
    });
  }

  return ({ observed, desired, context }) => {
    const resources = new Map(desired.resources);
    const results: FunctionResult[] = [];
    for (const [name, wanted] of resources) {
      const live = observed.resources.get(name)?.resource;
      if (!live || wanted.ready !== undefined) continue;
      let ready: boolean | undefined;
      try {
        ready = customReadiness(live, context);
      } catch (error) {
        results.push(...faultsOf(error).map(({ message }) => ({ severity: 'Warning' as const, message })));
      }
      resources.set(name, { ...wanted, ready: ready ?? (isHealthy(live) || undefined) });
    }
    return { desired: { ...desired, resources }, results, awaitedDetails: [] };
  };
};
