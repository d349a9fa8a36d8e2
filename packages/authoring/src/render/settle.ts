// Renders a composite and those nested in it, again and again as the controller would, until nothing changes.
import { type Composed, type Composer, overlay, type Surroundings } from '@leafward/functions';
import {
  type ConnectionDetails,
  describe,
  digRecord,
  filterEntries,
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
  pass?: Readonly<{ composite: Manifest; composition: Composition; composed: Composed }>;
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

/** A nested composite without a Composition among the files is like any other resource. */
function nestedTypeOf(object: Manifest, platform: Platform): Kind | undefined {
  const type = platform.apiOf(object)?.compositeType ?? { apiVersion: object.apiVersion, kind: object.kind };
  return platform.compositionsOf(type).length > 0 ? type : undefined;
}

type Round = World & Readonly<{ surroundings: Surroundings; budget: { resources: number } }>;

async function reconcile(
  path: string,
  name: string,
  rendered: Manifest,
  before: Resource | undefined,
  round: Round,
  depth: number,
): Promise<Resource> {
  const { platform } = round;
  if (round.budget.resources-- < 0) throw new UserError(`more than ${MAX_RESOURCES} resources are composed`);
  const type = depth === 0 ? platform.compositeTypeOf(rendered) : nestedTypeOf(rendered, platform);
  const { fields, connectionDetails } = round.provide(path, !!type);
  const live = overlay(withUid(platform.stored(rendered)), fields) as Manifest;
  const leaf = { path, name, rendered, live, connectionDetails, children: new Map() };
  if (!type) return leaf;
  if (depth > MAX_DEPTH)
    throw new UserError(
      `${rendered.kind} is nested more than ${MAX_DEPTH} deep: does a Composition compose its own kind?`,
    );

  const created = withUid(platform.compositeOf(rendered, type));
  const composition = platform.select(created);
  if (typeof composition === 'string')
    return { ...leaf, failure: new UserError(`${describe(rendered)}: ${composition}, among these files`) };
  const isLegacy = platform.isLegacy(created);
  const earlier = before?.pass && writtenOn(before.pass.composite, before.pass.composed, isLegacy);
  const status = before?.pass?.composite.status ?? created.status;
  const composite = {
    ...(overlay(asControlled(created, composition, isLegacy), earlier ?? {}) as Manifest),
    status,
  };
  const resources = [...(before?.children.values() ?? [])].map((it) => ({
    object: it.live,
    connectionDetails: it.connectionDetails,
  }));
  const request = {
    composite: { object: composite, connectionDetails: before?.connectionDetails ?? {} },
    resources,
    context: round.context,
  };
  let composed: Composed;
  try {
    composed = await composeOnce(round.composer, composition, request, round.surroundings);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // What its parent gives it later may still mend it.
    return { ...(before ?? leaf), rendered, failure: error };
  }

  const children = new Map<string, Resource>();
  const held = [...composed.skipped.keys()].flatMap((it) => before?.children.get(it) ?? []);
  const wanted = [
    ...[...composed.resources].map(([it, { object }]) => [it, object] as const),
    ...held.map((it) => [it.name, it.rendered] as const),
  ];
  for (const [child, object] of wanted) {
    const childPath = path ? `${path}/${child}` : child;
    children.set(
      child,
      await reconcile(childPath, child, object, before?.children.get(child), round, depth + 1),
    );
  }
  // A pipeline states the whole status each time. Resources mode patches the one that is there.
  const kept = composed.write === 'merge' ? composite : { ...composite, status: undefined };
  const stored = platform.stored(overlay(kept, writtenOn(composite, composed, isLegacy)) as Manifest);
  const keys = platform.apiOf(type)?.xrd.spec.connectionSecretKeys ?? [];
  return {
    ...leaf,
    live: overlay({ ...live, status: digRecord(stored, 'status') }, fields) as Manifest,
    connectionDetails: filterEntries(
      composed.connectionDetails,
      (key) => keys.length === 0 || keys.includes(key),
    ),
    children,
    pass: { composite: stored, composition, composed },
  };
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
    const surroundings = world.surroundingsWith(root ? descendantsOf(root).map(({ live }) => live) : []);
    root = await reconcile(
      '',
      '',
      given,
      root,
      { ...world, surroundings, budget: { resources: MAX_RESOURCES } },
      0,
    );
    const after = stateOf(root);
    const changed = after.findLast((it, index) => !sameJson(it, before[index]));
    if (!changed && after.length === before.length) return root;
    if (passes === MAX_PASSES)
      throw new UserError(
        `${changed?.path ? `resource "${changed.path}"` : 'the composite'} still changes after ${MAX_PASSES} passes`,
      );
  }
}
