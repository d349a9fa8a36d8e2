import { digRecord, type JsonObject, type KubeObject, messageOf, sameJson, UserError } from '@leafward/model';
import { merge, type Observable, retry, tap, timer } from 'rxjs';
import { isStale } from '../client/errors.ts';
import { backoffMs } from './backoff.ts';
import type { KeyQueue, QueueOptions, Turn } from './queue.ts';
import type { Runtime } from './runtime.ts';
import type { Trigger } from './triggers.ts';

/** One reconcile of one key. */
export type Attempt = Turn &
  Readonly<{
    /** Throws once the deadline has passed. A loop over many steps calls it before each. */
    checkDeadline(): void;
  }>;

/** What a reconcile has to tell the user about its object. */
export type StatusUpdate = Readonly<{
  /** The object as it is after this reconcile's own writes. */
  object: KubeObject;
  /** The whole new status. It is not written if it is absent or unchanged. */
  status?: JsonObject;
  /** News that will probably be overtaken, such as "still creating", and so may be put off. */
  isProgress?: boolean;
  /** A Warning event to record. */
  warning?: Readonly<{ reason: string; message: string }>;
  /** Counts the reconcile as failed once the status is written, so that it runs again with back-off. */
  failure?: unknown;
}>;

export type Reconciler<Observed, Plan, Result> = Readonly<{
  /** Reads all that the decision needs. Undefined means that there is nothing to reconcile. */
  observe(key: string, attempt: Attempt): Observed | undefined | Promise<Observed | undefined>;
  /** Pure: the steps to take, as data. */
  decide(observed: Observed): Plan;
  /** Carries out the plan. A rejection runs the key again, with back-off. */
  act(plan: Plan, observed: Observed, attempt: Attempt): Promise<Result>;
  status?(result: Result, observed: Observed, plan: Plan): StatusUpdate | undefined;
  /** The status after any stage failed, unless only because an object had changed since it was read. */
  failureStatus?(message: string, key: string, observed: Observed | undefined): StatusUpdate | undefined;
}>;

export type ControllerSpec<Observed, Plan, Result> = Reconciler<Observed, Plan, Result> &
  Omit<QueueOptions, 'reconcile'> &
  Readonly<{
    /** For logs and metrics. */
    name: string;
    /** Streams of changes, each piped through one of the `trigger…` operators. */
    triggers: readonly Observable<Trigger>[];
    deadlineMs?: number;
  }>;

/** Well above the minute that one request may take. */
const DEADLINE_MS = 5 * 60_000;
const MAX_RESUBSCRIBE_MS = 5_000;

async function writeStatus(runtime: Runtime, turn: Turn, update: StatusUpdate): Promise<void> {
  const { object, status, isProgress, warning } = update;
  if (warning) runtime.events.record(object, 'Warning', warning.reason, warning.message);
  if (!status || sameJson(status, digRecord(object, 'status'))) return;
  if (!isProgress || turn.progressIsDue()) await runtime.writer.status(object, status);
}

async function reconcile<Observed, Plan, Result>(
  runtime: Runtime,
  spec: ControllerSpec<Observed, Plan, Result>,
  key: string,
  turn: Turn,
): Promise<void> {
  const { deadlineMs = DEADLINE_MS } = spec;
  let observed: Observed | undefined;
  let overdue: UserError | undefined;
  let update: StatusUpdate | undefined;
  const checkDeadline = () => {
    if (overdue) throw overdue;
  };
  // If this write fails too, the first error is the one to keep.
  const reportFailure = async (error: unknown) => {
    const failed = isStale(error) ? undefined : spec.failureStatus?.(messageOf(error), key, observed);
    if (failed) await writeStatus(runtime, turn, failed).catch(() => {});
  };
  // An overdue run says so at once, but keeps its key until it ends: two runs never work on one object.
  const deadline = setTimeout(() => {
    overdue = new UserError(`the reconcile took longer than ${deadlineMs / 1000} s, and will be tried again`);
    runtime.log.warn(overdue.message, { controller: spec.name, key });
    void reportFailure(overdue);
  }, deadlineMs).unref();

  try {
    const attempt = { ...turn, checkDeadline };
    observed = await spec.observe(key, attempt);
    if (observed === undefined) return;
    checkDeadline();
    const plan = spec.decide(observed);
    const result = await spec.act(plan, observed, attempt);
    update = spec.status?.(result, observed, plan);
    if (update) await writeStatus(runtime, turn, update);
  } catch (error) {
    await reportFailure(error);
    throw error;
  } finally {
    clearTimeout(deadline);
  }
  if (update?.failure) throw update.failure;
}

/**
 * Runs a controller until the runtime stops: observe, decide, act, and one status write, for each key that its
 * triggers name. A failure, in a reconcile or in a trigger, concerns that one key or change alone.
 */
export function startController<Observed, Plan, Result>(
  runtime: Runtime,
  spec: ControllerSpec<Observed, Plan, Result>,
): KeyQueue {
  const queue = runtime.controller(spec.name, {
    ...spec,
    reconcile: (key, turn) => reconcile(runtime, spec, key, turn),
  });
  const logError = (error: unknown) => runtime.logInternalError(error, spec.name);
  const isolated = spec.triggers.map((trigger$) =>
    trigger$.pipe(
      tap({ error: logError }),
      retry({ delay: (_, failures) => timer(backoffMs(failures - 1, MAX_RESUBSCRIBE_MS)) }),
    ),
  );
  const subscription = merge(...isolated).subscribe((trigger) => {
    if ('error' in trigger) logError(trigger.error);
    else queue.add(trigger.key, trigger.priority);
  });
  runtime.onStop(() => subscription.unsubscribe());
  return queue;
}
