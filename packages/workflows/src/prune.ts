import type { Client } from '@leafward/core';
import { onLive } from '@leafward/core';
import { type Cluster, type ObjectName, resolveRef } from '@leafward/inspect/resolve';
import {
  ANNOTATION,
  annotationList,
  describe,
  describeRef,
  isClaim,
  isComposite,
  isDeleting,
  type KubeObject,
  readTree,
  type Tree,
  UserError,
} from '@leafward/model';
import { fateOf, resourceNameOf } from '@leafward/teardown';
import type { Reporter } from './reporter.ts';

/** `path` is the resource's name as `status.blockers` gives it: `outer/inner` through a nested composite. */
type Withheld = Readonly<{ path: string; object: KubeObject; owner: KubeObject }>;

export type PruneRequest = Readonly<{
  name: ObjectName;
  namespace?: string;
  /** None means all that are withheld. */
  resources: readonly string[];
}>;

function withheldIn({ object: owner, children }: Tree): Withheld[] {
  if (isDeleting(owner)) return [];
  if (isClaim(owner)) return children.flatMap(withheldIn);
  const uids = new Set(annotationList(owner, ANNOTATION.withheld));
  return children.flatMap((child) => {
    const { object } = child;
    const name = resourceNameOf(object) ?? object.metadata.name;
    return [
      ...(uids.has(object.metadata.uid) ? [{ path: name, object, owner }] : []),
      ...withheldIn(child).map((inner) => ({ ...inner, path: `${name}/${inner.path}` })),
    ];
  });
}

function choose(subject: KubeObject, withheld: readonly Withheld[], resources: readonly string[]) {
  if (withheld.length === 0) {
    throw new UserError(`nothing was changed: no resource of ${describe(subject)} is withheld from pruning`);
  }
  const paths = withheld.map(({ path }) => path);
  const unknown = resources.filter((resource) => !paths.includes(resource));
  if (unknown.length > 0) {
    const quoted = (names: readonly string[]) => names.map((name) => JSON.stringify(name)).join(', ');
    throw new UserError(
      `nothing was changed: ${describe(subject)} does not withhold ${quoted(unknown)}. It withholds ${quoted(paths)}`,
    );
  }
  return withheld.filter(({ path }) => resources.length === 0 || resources.includes(path));
}

const outcomeOf = (object: KubeObject): string =>
  isClaim(object) || isComposite(object) ? 'deleted, with everything beneath it' : fateOf(object);

/** False if the composite wants the object again, or is gone. */
async function approve(client: Client, { object, owner }: Withheld): Promise<boolean> {
  const { uid } = object.metadata;
  const approved = await onLive(client, owner, async (live) => {
    if (!annotationList(live, ANNOTATION.withheld).includes(uid)) return undefined;
    const uids = new Set([...annotationList(live, ANNOTATION.pruneApproved), uid]);
    return client.mergePatch(live, {
      metadata: { annotations: { [ANNOTATION.pruneApproved]: [...uids].join() } },
    });
  });
  return approved !== undefined;
}

/** Approves the removal of withheld resources. The controller then deletes them in order, as in any prune. */
export async function prune(cluster: Cluster, reporter: Reporter, request: PruneRequest): Promise<void> {
  const { client } = cluster;
  const ref = resolveRef(cluster, request.name, request.namespace);
  const subject = await client.get(ref);
  if (!subject) throw new UserError(`${describeRef(ref)} was not found`);
  if (!isClaim(subject) && !isComposite(subject)) {
    throw new UserError(
      `${describe(subject)} is neither a claim nor a composite; name the one that composed it`,
    );
  }
  const tree = await readTree(subject, (beneath) => client.get(beneath));
  const chosen = choose(subject, withheldIn(tree), request.resources);
  for (const { path, object } of chosen) {
    reporter.say(`${JSON.stringify(path)} (${describe(object)}) will be ${outcomeOf(object)}`);
  }
  const { context, server } = client.transport.endpoint;
  reporter.say(`Context: ${context} (${server})`);
  await reporter.confirm(
    `Prune ${chosen.length === 1 ? 'this resource' : 'these resources'} of ${describe(subject)}?`,
  );
  for (const withheld of chosen) {
    const what = describe(withheld.object);
    if (await approve(client, withheld)) reporter.say(`${what}: approved`);
    else reporter.warn(`${what} is no longer withheld, so it was not approved`);
  }
}
