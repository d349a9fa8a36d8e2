// Renders a composite and those nested in it, again and again as the controller would, until nothing changes.
import { type Composed, type Composer, overlay, type Surroundings } from '@leafward/functions';
import {
  type ConnectionDetails,
  describe,
  filterEntries,
  isDeleteStep,
  type JsonObject,
  type Kind,
  type Manifest,
  sameJson,
  UserError,
} from '@leafward/model';
import { composeOnce } from './compose.ts';
import { asControlled, withUid } from './composite.ts';
import { writtenOn } from './output.ts';
import type { Composition, Platform } from './platform.ts';

const MAX_PASSES = 100;
const MAX_DEPTH = 20;
const MAX_RESOURCES = 10_000;

/** The last pass over a composite, and the composite as that left it. */
type Pass = Readonly<{ composite: Manifest; composition: Composition; composed: Composed }>;

export type Resource = Readonly<{
  /** The resource names that lead to it from the top, joined by slashes. The top's is empty. */
  path: string;
  name: string;
  /** As its parent rendered it. */
  rendered: Manifest;
  /** As a cluster would show it. */
  live: Manifest;
  connectionDetails: ConnectionDetails;
  children: ReadonlyMap<string, Resource>;
  /** For a composite or a claim that was composed. */
  pass?: Pass;
  failure?: UserError;
}>;

/** What a provider would add to a resource. */
export type Provided = Readonly<{ fields: JsonObject; connectionDetails: ConnectionDetails }>;

export type World = Readonly<{
  platform: Platform;
  composer: Composer;
  context?: JsonObject;
  /** A function may also ask for what has been composed so far. */
  surroundingsWith(composed: readonly Manifest[]): Surroundings;
  provide(path: string, isComposite: boolean): Provided;
}>;

export const descendantsOf = ({ children }: Resource): Resource[] =>
  [...children.values()].flatMap((child) => [child, ...descendantsOf(child)]);

/** A `before-delete` resource is rendered, but no function sees it, since it is made only in a teardown. */
const exists = ({ rendered }: Resource) => !isDeleteStep(rendered);

/** A nested composite without a Composition among the files is like any other resource. */
function nestedTypeOf(object: Manifest, platform: Platform): Kind | undefined {
  const type = platform.apiOf(object)?.compositeType ?? { apiVersion: object.apiVersion, kind: object.kind };
  return platform.compositionsOf(type).length > 0 ? type : undefined;
}

type Round = World & Readonly<{ surroundings: Surroundings; budget: { resources: number } }>;

/** A resource as its parent wants it now, and what became of it in the last round. */
type Wanted = Pick<Resource, 'path' | 'name' | 'rendered'> & Readonly<{ depth: number; before?: Resource }>;

async function reconcile(wanted: Wanted, round: Round): Promise<Resource> {
  const { path, name, rendered, depth, before } = wanted;
  const { platform } = round;
  if (round.budget.resources-- < 0) throw new UserError(`more than ${MAX_RESOURCES} resources are composed`);
  const type = depth === 0 ? platform.compositeTypeOf(rendered) : nestedTypeOf(rendered, platform);
  const isUnchanged = before && sameJson(before.rendered, rendered);
  if (isUnchanged && !type) return before;

  const { fields, connectionDetails } = round.provide(path, !!type);
  const live = isUnchanged ? before.live : (overlay(withUid(platform.stored(rendered)), fields) as Manifest);
  const leaf = { path, name, rendered, live, connectionDetails, children: new Map() };
  if (!type) return leaf;
  if (depth > MAX_DEPTH)
    throw new UserError(
      `${rendered.kind} is nested more than ${MAX_DEPTH} deep: does a Composition compose its own kind?`,
    );

  const pass = await composeAgain(
    (isUnchanged && before.pass) || prepare(rendered, type, platform),
    before,
    round,
  );
  // What its parent gives it later may still mend it.
  if (pass instanceof UserError)
    return {
      ...(isUnchanged ? before : { ...leaf, children: before?.children ?? leaf.children }),
      failure: pass,
    };
  const keys = platform.apiOf(type)?.xrd.spec.connectionSecretKeys ?? [];
  return {
    ...leaf,
    live: overlay({ ...live, status: pass.composite.status }, fields) as Manifest,
    connectionDetails: filterEntries(
      pass.composed.connectionDetails,
      (key) => keys.length === 0 || keys.includes(key),
    ),
    children: await reconcileChildren(wanted, pass.composed, round),
    pass,
  };
}

type Prepared = Omit<Pass, 'composed'>;

function prepare(rendered: Manifest, type: Kind, platform: Platform): Prepared | UserError {
  const created = platform.compositeOf(rendered, type);
  const composition = platform.select(created);
  if (typeof composition === 'string')
    return new UserError(`${describe(rendered)}: ${composition}, among these files`);
  return { composite: asControlled(created, composition, platform.isLegacy(created)), composition };
}

/** One pass over a composite, which sees what the last round left. */
async function composeAgain(
  prepared: Prepared | UserError,
  before: Resource | undefined,
  round: Round,
): Promise<Pass | UserError> {
  if (prepared instanceof UserError) return prepared;
  const { platform, composer, context, surroundings } = round;
  const { composition } = prepared;
  const object = {
    ...prepared.composite,
    status: before?.pass?.composite.status ?? prepared.composite.status,
  };
  const resources = [...(before?.children.values() ?? [])]
    .filter(exists)
    .map(({ live, connectionDetails }) => ({
      object: live,
      connectionDetails,
    }));
  const request = {
    composite: { object, connectionDetails: before?.connectionDetails ?? {} },
    resources,
    context,
  };
  try {
    const composed = await composeOnce(composer, composition, request, surroundings);
    // A pipeline states the whole status each time. Resources mode patches the one that is there.
    const kept = composed.write === 'merge' ? object : { ...object, status: undefined };
    const written = overlay(kept, writtenOn(object, composed, platform.isLegacy(object)));
    return { composite: platform.stored(written as Manifest), composition, composed };
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

async function reconcileChildren(parent: Wanted, { resources, skipped }: Composed, round: Round) {
  const children = new Map<string, Resource>();
  for (const name of [...resources.keys(), ...skipped.keys()]) {
    const before = parent.before?.children.get(name);
    // What is held back stays as it is, if it exists.
    const rendered = resources.get(name)?.object ?? before?.rendered;
    const path = parent.path ? `${parent.path}/${name}` : name;
    if (rendered)
      children.set(name, await reconcile({ path, name, rendered, before, depth: parent.depth + 1 }, round));
  }
  return children;
}

const stateOf = (root: Resource) =>
  [root, ...descendantsOf(root)].map(({ path, live, connectionDetails, pass, failure }) => ({
    path,
    state: [live, pass?.composite, failure?.message, Object.entries(connectionDetails).map(String)],
  }));

export async function settle(given: Manifest, world: World): Promise<Resource> {
  let root: Resource | undefined;
  for (let passes = 1; ; passes++) {
    const before = root ? stateOf(root) : [];
    const surroundings = world.surroundingsWith(
      root
        ? descendantsOf(root)
            .filter(exists)
            .map(({ live }) => live)
        : [],
    );
    const round = { ...world, surroundings, budget: { resources: MAX_RESOURCES } };
    root = await reconcile({ path: '', name: '', rendered: given, depth: 0, before: root }, round);
    const after = stateOf(root);
    const changed = after.findLast((it, index) => !sameJson(it, before[index]));
    if (!changed && after.length === before.length) return root;
    if (passes === MAX_PASSES)
      throw new UserError(
        `${changed?.path ? `resource "${changed.path}"` : 'the composite'} still changes after ${MAX_PASSES} passes`,
      );
  }
}
