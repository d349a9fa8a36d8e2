// `x-kubernetes-validations`, as the API server evaluates them when an object is created.
import { parseFieldPath } from '@leafward/functions';
import { digArray, digString, isRecord, type JsonObject, messageOf, once } from '@leafward/model';
import type { Path } from '@leafward/model/yaml';
import { Environment, Optional } from '@marcbachmann/cel-js';
import type { Violation } from '../violation.ts';
import { addListFunctions } from './collections.ts';
import { addKubernetesTypes } from './kubernetes-types.ts';
import { addStringFunctions } from './strings.ts';
import { translate } from './translate.ts';
import { toCel } from './values.ts';

/** The API server's limit on the cost of one rule, where every turn of a loop costs at least 1. */
const MAX_TURNS = 1_000_000;
let turnsLeft = MAX_TURNS;

function spend(turns: number): void {
  turnsLeft -= turns;
  if (turnsLeft < 0) throw new Error('it costs more than the API server allows');
}

const withoutOldSelf = new Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false })
  .registerVariable('self', 'dyn')
  .registerFunction('counted(dyn): dyn', (range) => {
    spend(range.length ?? range.size ?? 0);
    return range;
  })
  .registerFunction('lists_range(int): list<int>', (length) => {
    spend(Number(length));
    return Array.from({ length: Number(length) }, (_, index) => BigInt(index));
  });
for (const add of [addListFunctions, addStringFunctions, addKubernetesTypes]) add(withoutOldSelf);
const env = withoutOldSelf.clone().registerVariable('oldSelf', 'dyn');

/** Valid CEL that cannot be evaluated here: optional items in a literal, and the names of Kubernetes' types. */
const BEYOND_THE_LIBRARY = /[{,]\s*\?|(?<![\w\])])\[\s*\?|\b(net|kubernetes)\.[A-Z]/;

type Compiled = Readonly<{ run(self: unknown): unknown; usesOldSelf: boolean }>;

/** The library's own message goes on to quote the translated rule. */
const causeOf = (error: unknown) => messageOf(error).replace(/\n.*/s, '').replace('matchesRe2', 'matches');

function compile(
  expression: string,
  type: 'bool' | 'string',
  schema: JsonObject,
  rule: JsonObject,
): Compiled {
  const scope = new Map([
    ['self', schema],
    ['oldSelf', rule.optionalOldSelf ? undefined : schema],
  ]);
  const code = translate(env.parse(expression).ast, scope);
  const program = env.parse(code);
  const checked = program.check();
  if (!checked.valid) throw checked.error;
  if (checked.type !== type && checked.type !== 'dyn')
    throw new Error(`it gives ${checked.type}, not ${type}`);
  return {
    usesOldSelf: !withoutOldSelf.check(code).valid,
    run(self) {
      turnsLeft = MAX_TURNS;
      return program({ self, oldSelf: Optional.none() });
    },
  };
}

type Rule = Readonly<{
  rule: JsonObject;
  test?: Compiled;
  message?: Compiled;
  faults: readonly [field: string, cause: string][];
}>;
const compiled = new WeakMap<JsonObject, readonly Rule[]>();

const rootSchemas = new WeakMap<JsonObject, JsonObject>();

/** Rules at the root also see the object's type and name. */
const asSeen = (schema: JsonObject, isRoot: boolean) =>
  isRoot ? once(rootSchemas, schema, () => ({ ...schema, 'x-kubernetes-embedded-resource': true })) : schema;

const oneLine = (text: unknown) =>
  String(text)
    .trim()
    .replace(/\s*\n\s*/g, ' ');

const rulesOf = (schema: JsonObject, isRoot: boolean): readonly Rule[] =>
  once(compiled, schema, () => {
    const seen = asSeen(schema, isRoot);
    return digArray(schema, 'x-kubernetes-validations').map((given) => {
      const rule = isRecord(given) ? given : {};
      const faults: [string, string][] = digString(rule, 'rule') ? [] : [['rule', 'is required']];
      const attempt = (field: string, type: 'bool' | 'string') => {
        const expression = digString(rule, field);
        try {
          return expression ? compile(expression, type, seen, rule) : undefined;
        } catch (error) {
          if (!BEYOND_THE_LIBRARY.test(expression ?? ''))
            faults.push([field, `does not compile: ${causeOf(error)}`]);
          return undefined;
        }
      };
      return { rule, test: attempt('rule', 'bool'), message: attempt('messageExpression', 'string'), faults };
    });
  });

/** Why the API server would refuse the rules of this schema. Paths begin at the schema. */
export const ruleFaults = (schema: JsonObject, isRoot: boolean): [Path, string][] =>
  rulesOf(schema, isRoot).flatMap(({ faults }, index) =>
    faults.map(([field, cause]): [Path, string] => [['x-kubernetes-validations', index, field], cause]),
  );

function messageFor({ rule, message }: Rule, self: unknown): string {
  const fallback = digString(rule, 'message') ?? `failed rule: ${oneLine(rule.rule)}`;
  try {
    const text = String(message?.run(self) ?? '').trim();
    return text && !text.includes('\n') ? text : fallback;
  } catch {
    return fallback;
  }
}

/** The rules of one schema, on the value at `path`. */
export function checkRules(value: unknown, schema: JsonObject, path: Path): Violation[] {
  const isRoot = path.length === 0;
  return rulesOf(schema, isRoot).flatMap((it): Violation[] => {
    const { rule, test } = it;
    if (!test)
      return [{ path, type: 'unchecked', cause: `Leafward cannot evaluate the rule ${oneLine(rule.rule)}` }];
    // A rule that compares with the old value applies only to updates.
    if (test.usesOldSelf && !rule.optionalOldSelf) return [];
    try {
      const self = toCel(value, asSeen(schema, isRoot));
      if (test.run(self) === true) return [];
      const field = digString(rule, 'fieldPath')?.replace(/^\.|'/g, '');
      return [
        {
          path: [...path, ...(field ? parseFieldPath(field) : [])],
          type: 'rule',
          cause: messageFor(it, self),
        },
      ];
    } catch (error) {
      const name = digString(rule, 'message') ?? oneLine(rule.rule);
      return [{ path, type: 'rule', cause: `${causeOf(error)}, evaluating rule: ${name}` }];
    }
  });
}
