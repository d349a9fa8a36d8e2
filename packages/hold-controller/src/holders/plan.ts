import type { ConditionUpdate, JsonObject, ObjectRef, Wait } from '@leafward/model';
import type { Want } from '../marks/wants.ts';

// A holder is an object that people make in order to hold another: a Usage or a DeletionGuard.

export type Step =
  /** Replaces what the holder wants held. */
  | Readonly<{ action: 'want'; wants: readonly Want[] }>
  | Readonly<{ action: 'awaitMarks'; target: ObjectRef }>
  | Readonly<{ action: 'patch'; patch: JsonObject }>
  | Readonly<{ action: 'removeFinalizer'; finalizer: string }>
  | Readonly<{ action: 'delete' }>;

export type Plan = Readonly<{
  steps: readonly Step[];
  /** Without it, the status stays as it is. */
  ready?: ConditionUpdate;
  waits?: readonly Wait[];
  /** The status will probably be overtaken, and may be put off. */
  isProgress?: boolean;
  requeueAfterMs?: number;
}>;

/** Whoever waits for the holder to go may then delete what it held, so the marks come off first. */
export const letGo = (target: ObjectRef | undefined, finalizer: string): Step[] => [
  { action: 'want', wants: [] },
  ...(target ? [{ action: 'awaitMarks', target } as const] : []),
  { action: 'removeFinalizer', finalizer },
];
