import {
  type ApiResource,
  type Change,
  type Indexer,
  SetMap,
  startController,
  triggerKeys,
} from '@leafward/core';
import {
  connectionSecretOf,
  controllerOf,
  digString,
  groupKindOf,
  isDeleting,
  isLeafwardKind,
  isOwned,
  type KubeObject,
  keyOf,
  type ObjectRef,
  ownersOf,
  refKey,
} from '@leafward/model';
import { configRefOf, isProviderConfig, type Need, type NeedLookup, needsOf } from '@leafward/teardown';
import { distinctUntilChanged, filter, firstValueFrom, map, type Observable, tap } from 'rxjs';
import type { Context } from '../context.ts';
import { initialLast } from '../observe/observer.ts';
import { needWants } from './decide.ts';

const writtenBy = (object: KubeObject) => [connectionSecretOf(object) ?? []].flat().map(refKey);
const byConnectionSecret: Indexer = writtenBy;

/** All that needs depend on, of a resource or of what it needs. A change of status or of marks is none of it. */
const inputsOf = (object: KubeObject) => {
  const { generation, finalizers } = object.metadata;
  return JSON.stringify([generation, ownersOf(object), isOwned(object), isDeleting(object) && [finalizers]]);
};

const hasNewInputs = ({ object, previous, deleted }: Change) =>
  deleted || !previous || inputsOf(previous) !== inputsOf(object);

const namesConfig = (object: KubeObject) => !!digString(object, 'spec', 'providerConfigRef', 'name');

const SERVED_KINDS = 'served kinds';

/** Holds what each managed resource cannot be deleted without. A key is that of the resource. */
export function startNeedsController(
  { runtime, observer, lineage, holds }: Context,
  servedKinds$: Observable<readonly ApiResource[]>,
): void {
  /** For each key that was looked up, the resources to reconcile when it changes, and the other way round. */
  const readers = new SetMap<string, string>();
  const reads = new SetMap<string, string>();
  const sourceOf = (key: string) => `needs ${key}`;

  function isOurs(object: KubeObject): boolean {
    if (!namesConfig(object) || lineage.apiOf(object)) return false;
    if (isLeafwardKind(object)) return lineage.isRunHere(object);
    const owner = isOwned(object) ? controllerOf(object) : undefined;
    return !!owner && lineage.isRunHere(owner);
  }

  const providerKinds$ = servedKinds$.pipe(
    map((kinds) => kinds.filter((kind) => isProviderConfig(kind) || kind.kind === 'ProviderConfigUsage')),
  );

  function lookupFor(reader: string, kinds: readonly ApiResource[]): NeedLookup {
    const note = (key: string) => {
      readers.add(key, reader);
      reads.add(reader, key);
      return key;
    };
    note(SERVED_KINDS);
    return {
      kinds,
      get: (ref: ObjectRef) => observer.get(note(refKey(ref))),
      writersOf: (secret) => observer.find(byConnectionSecret, note(refKey(secret))),
      rootOf: (object) => lineage.chainOf(object).at(-1) ?? object,
    };
  }

  const resourceChanges$ = observer.changes$.pipe(
    filter(
      (change) =>
        (namesConfig(change.object) || namesConfig(change.previous ?? change.object)) && hasNewInputs(change),
    ),
    tap(({ object, initial, deleted }) => {
      const mark = isLeafwardKind(object) ? 'inUse' : 'needed';
      if (initial && !deleted) holds.expect(sourceOf(keyOf(object)), mark, object);
    }),
  );
  const readersOf = (change: Change) => {
    const found = [keyOf(change.object), ...writtenBy(change.object)].map((key) => readers.get(key));
    return found.some(({ size }) => size > 0) && hasNewInputs(change)
      ? found.flatMap((keys) => [...keys])
      : [];
  };

  startController(runtime, {
    name: 'needs',
    triggers: [
      resourceChanges$.pipe(triggerKeys(({ object }) => [keyOf(object)], initialLast)),
      observer.changes$.pipe(triggerKeys(readersOf)),
      providerKinds$.pipe(
        map((kinds) => kinds.map(groupKindOf).join()),
        distinctUntilChanged(),
        triggerKeys(() => [...readers.get(SERVED_KINDS)], 'background'),
      ),
    ],
    async observe(key, turn) {
      await turn.releaseWorkerWhile(observer.settled());
      const kinds = await firstValueFrom(providerKinds$);
      const seen = observer.get(key);
      const config = seen && isOurs(seen) && configRefOf(seen, kinds);
      if (config) await turn.releaseWorkerWhile(observer.require(sourceOf(key), config));
      else observer.release(sourceOf(key));
      for (const read of reads.take(key)) readers.delete(read, key);
      const resource = observer.get(key);
      const needs: Need[] = resource && isOurs(resource) ? needsOf(resource, lookupFor(key, kinds)) : [];
      return { key, resource, needs };
    },
    decide: ({ resource, needs }) => (resource ? needWants(resource, needs) : []),
    act: async (wants, { key }) => holds.want(sourceOf(key), wants),
    failureStatus(cause, key) {
      const object = observer.get(key);
      const message = `What its provider needs in order to delete it is not held: ${cause}`;
      return object && { object, warning: { reason: 'CannotHold', message } };
    },
  });
}
