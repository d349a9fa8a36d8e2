import type { Runtime } from '@leafward/core';
import {
  findCores,
  isRunning,
  onlyCores,
  removeUsageWebhook,
  TRACES,
  wasCrossplaneInstalled,
} from '@leafward/inspect/crossplane-core';
import type { Mode } from '@leafward/model';
import { describe, groupOf, type Kind, type KubeObject, messageOf, UserError } from '@leafward/model';
import { type CustomKind, TWIN_XRD, XRD } from '@leafward/model/api';

/** What a process does, and what it leaves to Crossplane. */
export type Role = Readonly<{
  xrdKinds: readonly Kind[];
  /** Revisions and Usages. */
  servesCrossplaneKinds: boolean;
  installs(kind: CustomKind): boolean;
}>;

const ROLES: Readonly<Record<Mode, Role>> = {
  standalone: { xrdKinds: [XRD, TWIN_XRD], servesCrossplaneKinds: true, installs: () => true },
  beside: {
    xrdKinds: [TWIN_XRD],
    servesCrossplaneKinds: false,
    installs: (kind) => !groupOf(kind).endsWith('.crossplane.io'),
  },
};

export const xrdKindsIn = (mode: Mode = 'standalone') => ROLES[mode].xrdKinds;

const conflictWith = (core: KubeObject) =>
  new UserError(
    `Crossplane is running (${describe(core)}), and two controllers must not serve one XRD. Pass --mode beside, or stop Crossplane with: leafward takeover --mode standalone`,
  );

function watchForCore(runtime: Runtime, onConflict: (error: UserError) => void): void {
  const watches = runtime.watches();
  watches.changes$.subscribe(({ object, deleted }) => {
    if (deleted || !isRunning(object)) return;
    onlyCores(runtime.client, [object]).then(
      ([core]) => core && onConflict(conflictWith(core)),
      (error) => runtime.log.warn(`cannot tell if ${describe(object)} is Crossplane's: ${messageOf(error)}`),
    );
  });
  for (const { kind, filter } of TRACES) watches.cache(kind, filter);
}

/** Refuses a mode that does not fit the cluster. `onConflict` is told of a Crossplane core that starts later. */
export async function enterMode(
  runtime: Runtime,
  mode: Mode | undefined,
  onConflict: (error: UserError) => void,
): Promise<Role> {
  const { client } = runtime;
  const hasCrossplane = await wasCrossplaneInstalled(client);
  if (hasCrossplane && !mode) {
    throw new UserError(
      "Crossplane is or was installed here. Pass --mode beside to leave it its XRDs, or --mode standalone to serve those in Crossplane's place",
    );
  }
  if (mode === 'beside') {
    if (hasCrossplane) return ROLES.beside;
    throw new UserError(
      '--mode beside needs Crossplane, which is not installed here; pass --mode standalone',
    );
  }
  const core = (await findCores(client)).find(isRunning);
  if (core) throw conflictWith(core);
  watchForCore(runtime, onConflict);
  if (hasCrossplane) await removeUsageWebhook(client);
  return ROLES.standalone;
}
