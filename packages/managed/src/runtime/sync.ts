import {
  CONNECTION_SECRETS,
  finalizersWith,
  publishConnectionSecret,
  removeFormerConnectionSecrets,
  retireConnectionSecrets,
  StaleError,
} from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  connectionSecretOf,
  controllerOf,
  describe,
  digRecord,
  FINALIZER,
  isDeleting,
  type JsonObject,
  type KubeObject,
  managementAllows,
  NAMESPACE,
  SECRET,
  UserError,
} from '@leafward/model';
import {
  assertSameService,
  describePlace,
  type External,
  encodeExternal,
  externalOf,
  ownerMarkOf,
  readableExternalOf,
  samePlace,
  serviceDigestOf,
  wantedPlace,
} from '../api/external.ts';
import { configNameOf } from '../api/policy.ts';
import type { Observed } from '../provider.ts';
import { decideSync, isOurs } from './decide.ts';
import { parametersOf, resolveReferences } from './references.ts';
import type { Run } from './run.ts';
import type { Connection } from './sessions.ts';
import { clearTombstones } from './tombstones.ts';

type Resolved = Awaited<ReturnType<typeof resolveReferences>>;

/** Makes the external thing match the object, and returns it as it then is. */
export async function sync(run: Run): Promise<Observed> {
  const resolved = await resolveReferences(run);
  const connection = await run.connect();
  const { object, kind } = run;
  const spec = { ...digRecord(kind.parse(object), 'spec', 'forProvider'), ...resolved.values };
  const wanted: External = {
    ...wantedPlace(kind.shape, object, spec),
    owner: ownerMarkOf(object, connection.config.clusterName),
    service: serviceDigestOf(configNameOf(object), connection.config),
  };
  const recorded = await unlessMoved(run, connection, wanted);
  const seen = await run.exclusively(wanted, () => converge(run, connection, resolved, wanted, recorded));
  await publish(run, seen);
  await clearTombstones(run, { ...wanted, id: seen.id });
  return seen;
}

/** The record, if it is of the wanted place. An edit may move a resource only while it leaves nothing behind. */
async function unlessMoved(run: Run, { session }: Connection, wanted: External) {
  const recorded = externalOf(run.object);
  if (!recorded || samePlace(recorded, wanted)) return recorded;
  const resource = { ...(await run.resource(recorded)), deleting: true };
  const left = await run.kind.operations.observe(session, resource);
  if (left && isOurs(left, wanted.owner, recorded)) {
    throw new UserError(
      `it stands for ${describePlace(recorded)} and cannot become ${describePlace(wanted)}; undo the edit, or make a new object`,
    );
  }
  if (!left) assertSameService(recorded, wanted.service);
  if (!left && recorded.id) await run.kind.operations.confirmAbsent?.(session, resource);
  return undefined;
}

async function converge(
  run: Run,
  { session, config }: Connection,
  { values, chosen }: Resolved,
  wanted: External,
  known: External | undefined,
): Promise<Observed> {
  const { operations } = run.kind;
  const rival = await run.rival(wanted);
  if (rival) await giveWayOrRefuse(run, rival, wanted);

  const tried = new Set<string>();
  for (let recorded = known; ; ) {
    const resource = await run.resource({ ...wanted, id: recorded?.id }, values);
    const seen = await operations.observe(session, resource);
    if (!seen) assertSameService(recorded, wanted.service);
    const step = decideSync({
      wanted,
      recorded,
      seen,
      adoptUnmarked: config.adoptUnmarked,
      canUnarchive: operations.unarchive !== undefined,
      allows: (action) => managementAllows(run.object, action),
    });
    if (typeof step === 'object') throw new UserError(step.refusal);

    // The record comes before every side effect. Its write fails if the object has been deleted meanwhile.
    const id = seen?.id ?? recorded?.id;
    if (seen && recorded?.id && recorded.id !== id) {
      const message = `${describePlace(wanted)} had disappeared; this is a new one, without its data`;
      run.runtime.events.record(run.object, 'Warning', 'ExternalResourceReplaced', message);
    }
    recorded = { ...wanted, id, owner: seen?.owner ?? wanted.owner };
    await record(run, recorded, chosen);

    if (seen && step === 'settled') return seen;
    if (tried.has(step)) throw new UserError(`${describePlace(wanted)} still differs after ${step}`);
    tried.add(step);
    if (!seen) await operations.create(session, resource);
    else if (step === 'unarchive') await operations.unarchive?.(session, resource, seen);
    else await operations.update(session, resource, seen);
  }
}

/** A resource that `restore` brought back on its own only stands in until its owner composes it again. */
async function giveWayOrRefuse(
  { object, runtime }: Run,
  rival: KubeObject,
  wanted: External,
): Promise<never> {
  const standsIn = annotationOf(rival, ANNOTATION.restored) && !controllerOf(rival) && controllerOf(object);
  if (!standsIn || readableExternalOf(rival)?.owner !== wanted.owner) {
    throw new UserError(`${describePlace(wanted)} is already managed by ${describe(rival)}`);
  }
  const harmless = {
    metadata: { annotations: { [ANNOTATION.protected]: 'false' } },
    spec: { deletionPolicy: 'Retain' },
  };
  if (!isDeleting(rival)) await runtime.client.delete(await runtime.client.mergePatch(rival, harmless));
  throw new StaleError(`${describe(rival)} is giving way`);
}

/** One write stores the finalizer, the record and the chosen references, and none is made if they are there. */
async function record(run: Run, thing: External, chosen: JsonObject): Promise<void> {
  const { object } = run;
  const text = encodeExternal(object, thing);
  const parameters = parametersOf(object);
  const hasChosen = Object.keys(chosen).every((field) => field in parameters);
  if (run.hasFinalizer && hasChosen && annotationOf(object, ANNOTATION.external) === text) return;
  const annotations = { [ANNOTATION.external]: text, [ANNOTATION.externalName]: thing.name };
  run.shared.expect({
    ...object,
    metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, ...annotations } },
    spec: { ...digRecord(object, 'spec'), forProvider: { ...parameters, ...chosen } },
  });
  run.object = await run.runtime.client.mergePatch(object, {
    metadata: { finalizers: finalizersWith(object, FINALIZER.managed), annotations },
    spec: hasChosen ? undefined : { forProvider: chosen },
  });
}

async function publish(run: Run, { connection = {} }: Observed): Promise<void> {
  const target = connectionSecretOf(run.object);
  const secrets = await run.watches.synced(SECRET, CONNECTION_SECRETS);
  if (!target) return removeFormerConnectionSecrets(run.runtime, secrets, run.object);
  const details = Object.fromEntries(
    Object.entries(connection).map(([key, text]) => [key, Buffer.from(text)]),
  );
  await publishConnectionSecret(run.runtime, secrets, run.object, target, details);
}

/** The "owned" hold keeps the namespace controller off the Secret, so the namespace would wait for ever. */
export async function evictSecret({ object, runtime, watches }: Run): Promise<void> {
  const target = connectionSecretOf(object);
  const namespace = target?.namespace && (await watches.synced(NAMESPACE)).get(target.namespace);
  if (!namespace || !isDeleting(namespace)) return;
  await retireConnectionSecrets(runtime, await watches.synced(SECRET, CONNECTION_SECRETS), object, undefined);
}
