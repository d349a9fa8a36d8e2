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
  hasFinalizer,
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
  readableExternalOf,
  samePlace,
  wantedPlace,
} from '../api/external.ts';
import { isOurs, markFor, wantedMarkIn, withWantedMark } from '../api/ownership.ts';
import { TOMBSTONE } from '../api/tombstone.ts';
import type { Observed } from '../provider.ts';
import { decideSync, type Refusal } from './decide.ts';
import { rivalOf } from './observe.ts';
import { parametersOf, type Resolved } from './references.ts';
import type { Run } from './run.ts';
import type { Connection } from './sessions.ts';
import { clearTombstones, tombstonesOf } from './tombstones.ts';

type Synced = Readonly<{ seen: Observed }>;

/** Makes the external thing match the object, and returns it as it then is. */
export async function sync(run: Run, resolved: Resolved): Promise<Synced | Refusal> {
  const connection = await run.connect();
  const { object, kind, provenance } = run;
  const spec = { ...digRecord(kind.parse(object), 'spec', 'forProvider'), ...resolved.values };
  const wanted: External = {
    ...wantedPlace(kind.shape, object, spec),
    owner: markFor(object, provenance, externalOf(object), connection.config.clusterName),
    service: connection.digests[0],
  };
  const recorded = await unlessMoved(run, connection, wanted);
  const outcome = await run.exclusively(wanted, () => converge(run, connection, resolved, wanted, recorded));
  if ('seen' in outcome) {
    await publish(run, outcome.seen);
    await clearTombstones(run, { ...wanted, id: outcome.seen.id });
  }
  return outcome;
}

/** The record, if it is of the wanted place. An edit may move a resource only while it leaves nothing behind. */
async function unlessMoved(run: Run, { session, digests }: Connection, wanted: External) {
  const recorded = externalOf(run.object);
  if (!recorded || samePlace(recorded, wanted)) return recorded;
  const resource = { ...(await run.resource(recorded)), deleting: true };
  const left = await run.kind.operations.observe(session, resource);
  if (left && isOurs(left, wanted.owner, recorded)) {
    throw new UserError(
      `it stands for ${describePlace(recorded)} and cannot become ${describePlace(wanted)}; undo the edit, or make a new object`,
    );
  }
  if (!left) assertSameService(recorded, digests);
  if (!left && recorded.id) await run.kind.operations.confirmAbsent?.(session, resource);
  return undefined;
}

async function converge(
  run: Run,
  { session, config, digests }: Connection,
  { values, chosen }: Resolved,
  wanted: External,
  known: External | undefined,
): Promise<Synced | Refusal> {
  const { kind, object } = run;
  const { operations } = kind;
  const rival = rivalOf(run.context, kind, object, wanted);
  if (rival) return giveWayOrRefuse(run, rival, wanted);
  const facts = {
    ...config,
    wanted,
    namespace: run.provenance.namespace,
    isFromBackup: !digRecord(object, 'status', 'atProvider') && !annotationOf(object, ANNOTATION.restored),
    tombstones: (await tombstonesOf(run, wanted)).map((tombstone) => ({
      external: TOMBSTONE.parse(tombstone).spec.external,
      createdAt: tombstone.metadata.creationTimestamp,
    })),
    canUnarchive: operations.unarchive !== undefined,
    allows: (action: string) => managementAllows(object, action),
  };

  const tried = new Set<string>();
  for (let recorded = known; ; ) {
    const resource = await run.resource({ ...wanted, id: recorded?.id }, values);
    const seen = await operations.observe(session, resource);
    if (!seen) assertSameService(recorded, digests);
    const step = decideSync({ ...facts, recorded, seen });
    if (typeof step === 'object') return step;

    // The record comes before every side effect. Its write fails if the object has been deleted meanwhile.
    const id = seen?.id ?? recorded?.id;
    if (seen && recorded?.id && recorded.id !== id) {
      const message = `${describePlace(wanted)} had disappeared; this is a new one, without its data`;
      run.warn('ExternalResourceReplaced', message);
    }
    recorded = withWantedMark({ ...wanted, id, owner: seen?.owner ?? wanted.owner }, wanted.owner);
    await record(run, recorded, chosen);

    if (seen && step === 'settled') return { seen };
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
): Promise<Refusal> {
  const standsIn = annotationOf(rival, ANNOTATION.restored) && !controllerOf(rival) && controllerOf(object);
  const theirs = readableExternalOf(rival);
  if (!standsIn || !theirs || wantedMarkIn(theirs) !== wanted.owner) {
    return {
      refusal: `${describePlace(wanted)} is already managed by ${describe(rival)}`,
      isNameTaken: true,
    };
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
  if (
    hasFinalizer(object, FINALIZER.managed) &&
    hasChosen &&
    annotationOf(object, ANNOTATION.external) === text
  )
    return;
  const annotations = { [ANNOTATION.external]: text, [ANNOTATION.externalName]: thing.name };
  run.context.expect({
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
