import type { KubeObject, Manifest, Propagation } from '@leafward/model';

/** What is measured: a controller, or the bare client that stands for the API server's own limit. */
export type System = Readonly<{
  /** Its processes now. */
  pids(): number[];
  /** Installs the XRDs and the Compositions. */
  install(): Promise<void>;
  create(claim: Manifest): Promise<KubeObject>;
  edit(edition: number): Promise<unknown>;
  remove(claim: KubeObject, policy: Propagation): Promise<unknown>;
  /** Stops the controller, and gives the function that starts it again. The floor has none. */
  halt?(): Promise<() => Promise<unknown>>;
  /** Starts a second replica. `failOver` ends when the leader has given up its Lease. */
  standBy?(): Promise<{ pid: number; failOver(): Promise<void> }>;
  stop(): Promise<unknown>;
}>;
