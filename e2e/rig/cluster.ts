import { setTimeout as sleep } from 'node:timers/promises';
import { Client, hasCode, isStale, UnknownKindError } from '@leafward/core';
import { findProgram, KUBECTL } from '@leafward/local';
import {
  ANNOTATION,
  annotationOf,
  blockersOf,
  compositeRefOf,
  conditionOf,
  describeRef,
  finalizersOf,
  inventoryOf,
  isDeleting,
  type JsonObject,
  type Kind,
  type KubeObject,
  type Manifest,
  messageOf,
  type ObjectRef,
  refOf,
} from '@leafward/model';
import { execa, type Options } from 'execa';
import { parseAllDocuments, stringify } from 'yaml';
import { LEAFWARD } from './paths.ts';

export type Target = Manifest | ObjectRef;
export type Applicable = string | JsonObject | readonly JsonObject[];
export type WaitOptions = Readonly<{ timeoutMs?: number }>;

const TIMEOUT_MS = 120_000;
/** Kubernetes empties a namespace in sweeps over every test's kinds, and on a busy machine one can take over a minute. */
const NAMESPACE_TIMEOUT_MS = 240_000;

const toRef = (target: Target): ObjectRef => ('metadata' in target ? refOf(target) : target);
const words = (args: string | readonly string[]) => (typeof args === 'string' ? args.split(' ') : args);

/** Retries until the check returns something but false, without throwing. */
export async function eventually<T>(
  check: () => T | Promise<T>,
  { timeoutMs = TIMEOUT_MS }: WaitOptions = {},
) {
  const deadline = Date.now() + timeoutMs;
  for (let pauseMs = 25; ; pauseMs = Math.min(pauseMs * 1.5, 500)) {
    try {
      const result = await check();
      if (result !== false) return result as Exclude<T, false>;
      throw new Error(`still false: ${check}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(pauseMs);
  }
}

/** A cluster, as one user sees it. */
export class Cluster {
  readonly client: Client;
  readonly eventually = eventually;

  constructor(
    readonly kubeconfig: string,
    readonly namespace: string,
  ) {
    this.client = Client.connect({ kubeconfig });
  }

  /** Real kubectl, in the test's namespace. Gives what it printed, or rejects with its error. */
  async kubectl(args: string | readonly string[], input?: Applicable): Promise<string> {
    const text = typeof input === 'object' ? [input].flat().map((item) => stringify(item)) : [input];
    const flags = ['--kubeconfig', this.kubeconfig, '--cache-dir', `${this.kubeconfig}.cache`];
    const { stdout } = await execa(
      await findProgram(KUBECTL),
      [...flags, '-n', this.namespace, ...words(args)],
      {
        input: text.join('---\n'),
      },
    );
    return stdout;
  }

  /** The real command. It does not reject: look at `exitCode`, `stdout` and `stderr`. */
  leafward(args: string | readonly string[], options: Options = {}) {
    const env = { KUBECONFIG: this.kubeconfig, ...options.env };
    return execa(process.execPath, [LEAFWARD, ...words(args)], { reject: false, ...options, env });
  }

  /** Server-side apply. An object gives an object, and text or a list gives a list. */
  apply(input: JsonObject): Promise<KubeObject>;
  apply(input: string | readonly JsonObject[]): Promise<KubeObject[]>;
  async apply(input: Applicable): Promise<KubeObject | KubeObject[]> {
    if (typeof input === 'string')
      return this.apply(parseAllDocuments(input).flatMap((it) => it.toJS() ?? []));
    if (!Array.isArray(input)) return this.applyOne(input as Manifest);
    const applied = [];
    for (const manifest of input) applied.push(await this.applyOne(manifest));
    return applied;
  }

  protected async applyOne(manifest: Manifest): Promise<KubeObject> {
    const deadline = Date.now() + TIMEOUT_MS;
    for (; ; await sleep(200)) {
      try {
        const { namespaced } = await this.client.discovery.resolve(manifest);
        const namespace = namespaced ? (manifest.metadata.namespace ?? this.namespace) : undefined;
        const metadata = { ...manifest.metadata, namespace };
        return await this.client.apply({ ...manifest, metadata }, 'test', 'anything');
      } catch (error) {
        // Its CRD may be on the way.
        const isEarly =
          error instanceof UnknownKindError || (hasCode(error, 404) && /could not find/.test(error.message));
        if (!isEarly || Date.now() > deadline) throw error;
      }
    }
  }

  /** Whatever has that name now, or undefined. */
  async get(target: Target): Promise<KubeObject | undefined> {
    const ref = toRef(target);
    return this.client.get({ ...ref, namespace: ref.namespace ?? this.namespace });
  }

  /** A namespaced kind is listed in the test's namespace. */
  async list(kind: Kind, labelSelector?: string): Promise<KubeObject[]> {
    return (await this.client.list(kind, { namespace: this.namespace, labelSelector })).objects;
  }

  /** A merge patch, or a function from the live object to one. */
  async patch(target: Target, patch: JsonObject | ((live: KubeObject) => JsonObject)): Promise<KubeObject> {
    const live = await this.get(target);
    if (!live) throw new Error(`cannot patch ${describeRef(toRef(target))}: it does not exist`);
    return this.client.mergePatch(live, typeof patch === 'function' ? patch(live) : patch).catch((error) => {
      if (isStale(error)) return this.patch(target, patch);
      throw error;
    });
  }

  addFinalizer(target: Target, finalizer: string): Promise<KubeObject> {
    return this.patch(target, (live) => ({ metadata: { finalizers: [...finalizersOf(live), finalizer] } }));
  }

  removeFinalizer(target: Target, finalizer: string): Promise<KubeObject> {
    const others = (live: KubeObject) => finalizersOf(live).filter((other) => other !== finalizer);
    return this.patch(target, (live) => ({ metadata: { finalizers: others(live) } }));
  }

  /** Sends the request, and does not wait. Rejects if admission refuses. */
  async delete(target: Target, propagationPolicy: 'Background' | 'Foreground' | 'Orphan' = 'Background') {
    const ref = toRef(target);
    const path = await this.client.pathOf({ ...ref, namespace: ref.namespace ?? this.namespace });
    await this.client.transport.json({ method: 'DELETE', path, body: { propagationPolicy } });
  }

  /** The object, once it exists and the check neither throws nor returns false. */
  until(target: Target, check: (live: KubeObject) => unknown = () => true, options?: WaitOptions) {
    return eventually(async () => {
      const live = await this.get(target);
      try {
        if (!live) throw new Error('it does not exist');
        if ((await check(live)) === false) throw new Error(`still false: ${check}`);
        return live;
      } catch (cause) {
        throw new Error(`waiting for ${describeRef(toRef(target))}: ${messageOf(cause)}`, { cause });
      }
    }, options);
  }

  condition(target: Target, type: string, status = 'True', reason?: string): Promise<KubeObject> {
    return this.until(target, (live) => {
      const found = conditionOf(live, type);
      if (found?.status === status && (!reason || found.reason === reason)) return;
      throw new Error(`wanted ${type}=${status} ${reason ?? ''}, found ${JSON.stringify(found)}`);
    });
  }

  ready(target: Target): Promise<KubeObject> {
    return this.condition(target, 'Ready');
  }

  deleting(target: Target): Promise<KubeObject> {
    return this.until(target, isDeleting);
  }

  /** The entry of `status.blockers`, once there is one with that reason. */
  async blocked(target: Target, reason: string) {
    const find = (live: KubeObject) => blockersOf(live).find((blocker) => blocker.reason === reason);
    return find(await this.until(target, (live) => find(live) !== undefined));
  }

  /** A namesake does not count, if the target has a UID. */
  async gone(...targets: readonly Target[]): Promise<void> {
    for (const target of targets) {
      const uid = 'metadata' in target ? target.metadata.uid : undefined;
      const timeoutMs = target.kind === 'Namespace' ? NAMESPACE_TIMEOUT_MS : TIMEOUT_MS;
      const assertGone = async () => {
        const live = await this.get(target);
        if (live && (!uid || live.metadata.uid === uid)) {
          throw new Error(
            `${describeRef(toRef(target))} is still there, with finalizers [${finalizersOf(live)}]`,
          );
        }
      };
      await eventually(assertGone, { timeoutMs });
    }
  }

  async compositeOf(claim: Target): Promise<KubeObject> {
    const bound = await this.until(claim, (live) => compositeRefOf(live) !== undefined);
    return this.until(compositeRefOf(bound) as ObjectRef);
  }

  /** What a composite's inventory lists, by composition resource name, once all of it exists. */
  composedOf(composite: Target): Promise<Record<string, KubeObject>> {
    return eventually(async () => {
      const inventory = inventoryOf(await this.until(composite, (live) => inventoryOf(live).length > 0));
      const composed: Record<string, KubeObject> = {};
      for (const ref of inventory) {
        const object = await this.get(ref);
        if (!object) throw new Error(`${describeRef(ref)} is in the inventory, and does not exist`);
        composed[annotationOf(object, ANNOTATION.resourceName) ?? ref.name] = object;
      }
      return composed;
    });
  }
}
