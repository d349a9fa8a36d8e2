import type { Runtime } from '@leafward/core';
import type { Kind, ObjectRef } from '@leafward/model';
import type { Puller } from './content/puller.ts';
import type { Callers } from './state/callers.ts';
import type { Store } from './state/store.ts';

export type PackageOptions = Readonly<{
  /** Where packages run, and where their pull secrets are. */
  namespace: string;
  /** The registries, besides those on loopback, that are reached without TLS. */
  plainHttp?: readonly string[];
  /** The Functions whose address is given, so that their package is not needed. */
  addressedFunctions?: readonly string[];
}>;

export type PackageContext = PackageOptions & Readonly<{ runtime: Runtime }>;

/** What the controllers of packages share. */
export type Shared = PackageContext & Readonly<{ store: Store; puller: Puller; callers: Callers }>;

export type WantedHold = Readonly<{
  target: ObjectRef;
  mark: 'inUse';
  kinds: readonly Kind[];
  cause: string;
}>;

/** The hold controller, which alone writes holds onto objects. */
export type Holds = Readonly<{
  /** Replaces what this source wants held. */
  want(source: string, wants: readonly WantedHold[]): void;
  /** Until the source says what it wants, no hold is lifted that names this kind as its cause. */
  expect(source: string, mark: 'inUse', kind: Kind): void;
}>;
