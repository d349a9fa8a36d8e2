import { type Composed, type Failed, objectsByName, type Result } from '@leafward/functions';
import { type ConnectionDetails, type KubeObject, redact } from '@leafward/model';
import type { CompositionSpec } from '@leafward/model/api';
import { annotationProblems } from '@leafward/model/api';
import { declaredCycle, unknownDependencies } from '@leafward/teardown';
import type { Context } from './context.ts';
import { publishResults } from './publish.ts';
import { surroundingsOf, withConnectionDetails } from './surroundings.ts';

export type Rendered = Readonly<{ outcome: Composed | Failed; redact(message: string): string }>;

/** Faults that make a render unsafe to act on, although every step succeeded. */
function faultOf(composed: Composed): string | undefined {
  const objects = objectsByName(composed);
  const problems = [...objects].flatMap(([name, object]) =>
    annotationProblems(object).map((it) => `resource "${name}": ${it}`),
  );
  return problems.join('; ') || declaredCycle(objects, composed.order);
}

function warningsOf(composed: Composed): Result[] {
  const expected = [...composed.skipped.keys(), ...Object.keys(composed.order)];
  return unknownDependencies(objectsByName(composed), expected).map((message) => ({
    severity: 'Warning',
    reason: 'UnknownDependency',
    message,
    forClaim: false,
  }));
}

const spellingsOf = (details: ConnectionDetails): string[] =>
  Object.values(details).flatMap((bytes) => [
    Buffer.from(bytes).toString(),
    Buffer.from(bytes).toString('base64'),
  ]);

/** Runs the Composition, and passes its results on as events. */
export async function render(
  context: Context,
  composite: KubeObject,
  children: readonly KubeObject[],
  composition: CompositionSpec,
): Promise<Rendered> {
  const request = {
    composite: withConnectionDetails(context, composite),
    resources: children.map((child) => withConnectionDetails(context, child)),
    composition,
  };
  // A function may copy a secret into a field or a message, and the API server quotes what it refuses.
  const secrets = [request.composite, ...request.resources].map(({ connectionDetails }) => connectionDetails);
  const conceal = (message: string) => redact(message, secrets.flatMap(spellingsOf));
  const surroundings = surroundingsOf(context, (values) => secrets.push(values));
  const composed = await context.turn.releaseWorkerWhile(context.composer.compose(request, surroundings));
  const results = composed.results.map((result) => ({ ...result, message: conceal(result.message) }));
  await publishResults(context, composite, [...results, ...(composed.ok ? warningsOf(composed) : [])]);
  const fault = composed.ok ? faultOf(composed) : composed.message;
  const conditions = composed.conditions.map((it) => ({ ...it, message: it.message && conceal(it.message) }));
  return {
    redact: conceal,
    outcome:
      fault === undefined
        ? { ...composed, conditions }
        : { ok: false, message: conceal(fault), results, conditions },
  };
}
