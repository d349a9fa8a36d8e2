import {
  describeFault,
  type Edit,
  type EditEffect,
  effectOf,
  renderFaults,
  withOwnSpec,
  withoutPruneRecords,
} from '@leafward/composition';
import type { Composed, Failed, Surroundings } from '@leafward/functions';
import {
  type ConnectionDetails,
  type JsonObject,
  type KubeObject,
  type Manifest,
  once,
  redact,
  secretValuesOf,
} from '@leafward/model';
import type { CompositionSpec } from '@leafward/model/api';
import type { Context } from './context.ts';
import { surroundingsOf, withConnectionDetails } from './surroundings.ts';

export type Render = Readonly<{
  outcome: Composed | Failed;
  redact(message: string): string;
  /** Renders both sides of an edit with this render's other inputs. Undefined if either fails. */
  effectOf(edit: Edit): Promise<EditEffect | undefined>;
}>;

const spellingsOf = (details: ConnectionDetails): string[] =>
  Object.values(details).flatMap((bytes) => [
    Buffer.from(bytes).toString(),
    Buffer.from(bytes).toString('base64'),
  ]);

/** Gives each question the answer that it first got, so that several renders see the same cluster. */
function frozen(surroundings: Surroundings): Surroundings {
  const remember = <Query, Answer>(ask: (query: Query) => Answer) => {
    const answers = new Map<string, Answer>();
    return (query: Query) => once(answers, JSON.stringify(query), () => ask(query));
  };
  return {
    requiredResources: remember(surroundings.requiredResources),
    requiredSchema: remember(surroundings.requiredSchema),
    secret: remember(surroundings.secret),
    installedFunction: remember(surroundings.installedFunction),
  };
}

/** Runs the Composition. No message in the outcome holds a secret value. */
export async function render(
  context: Context,
  composite: KubeObject,
  children: readonly KubeObject[],
  composition: CompositionSpec,
): Promise<Render> {
  const request = {
    composite: await withConnectionDetails(context, composite, withoutPruneRecords(composite)),
    resources: await Promise.all(children.map((child) => withConnectionDetails(context, composite, child))),
    composition,
  };
  // A function may copy a secret into a field or a message, and the API server quotes what it refuses.
  const secrets = [request.composite, ...request.resources].flatMap(({ object, connectionDetails }) => [
    connectionDetails,
    secretValuesOf(object),
  ]);
  const conceal = (message: string) => redact(message, secrets.flatMap(spellingsOf));
  const surroundings = frozen(surroundingsOf(context, (values) => secrets.push(values)));
  const compose = (object: Manifest, callsAfresh = false) =>
    context.attempt.releaseWorkerWhile(
      context.composer.compose(
        { ...request, composite: { ...request.composite, object } },
        { ...surroundings, callsAfresh },
      ),
    );
  // If one side of an edit were a remembered reply, a change in the function would pass for the edit's effect.
  const composeWith = (spec: JsonObject) =>
    compose(withOwnSpec(context.definition, request.composite.object, spec), true);
  const composed = await compose(request.composite.object);
  const results = composed.results.map((result) => ({ ...result, message: conceal(result.message) }));
  const fault = composed.ok
    ? renderFaults(composed).map(describeFault).join('; ') || undefined
    : composed.message;
  const conditions = composed.conditions.map((it) => ({ ...it, message: it.message && conceal(it.message) }));
  return {
    redact: conceal,
    async effectOf(edit) {
      // The new spec is rendered once more, so that a bad moment of a function is not taken for the edit's effect.
      const [before, after] = [await composeWith(edit.before), await composeWith(edit.after)];
      return before.ok && after.ok ? effectOf(edit.id, before, after) : undefined;
    },
    outcome:
      fault === undefined
        ? { ...composed, results, conditions }
        : {
            ok: false,
            message: conceal(fault),
            results,
            conditions,
            needsPackage: !composed.ok && composed.needsPackage,
          },
  };
}
