/** `leafward/provider`: what it takes to write a provider of managed resources, and to run it. */
import { Client, createLogger, Runtime } from '@leafward/core';
import {
  configKindsOf,
  type ManagedKind,
  policiesFor,
  startManagedControllers,
  TOMBSTONE,
  withTwins,
} from '@leafward/managed';
import { keepRecordsOutOfTheWay } from '@leafward/manager/history';
import { install } from '@leafward/manager/install';

export type {
  Closable,
  ManagedKind,
  Observed,
  Operations,
  ProviderOptions,
  Reference,
  Resource,
  ResourceShape,
  SecretRef,
} from '@leafward/managed';
export {
  defineProvider,
  encodePath,
  HttpService,
  httpConfig,
  httpServerOf,
  markIn,
  secretKeyRef,
  secretRef,
  withMark,
} from '@leafward/managed';
export { UserError } from '@leafward/model';
export * as z from 'zod';

export type StartOptions = Readonly<{
  kubeconfig?: string;
  context?: string;
  protect?: 'none' | 'destructive' | 'all';
  pollIntervalMs?: number;
  tenantServers?: readonly string[];
}>;

/** Installs the CRDs of these kinds and of their ProviderConfigs, and reconciles them until `stop`. */
export async function startProvider(
  kinds: readonly ManagedKind[],
  options: StartOptions = {},
): Promise<{ stop(): Promise<void> }> {
  const log = createLogger({ level: 'info', format: process.stderr.isTTY ? 'text' : 'json' });
  const runtime = new Runtime(Client.connect(options), log);
  runtime.logSubscriberErrors();
  const { protect = 'destructive', pollIntervalMs: pollInterval = 60_000, tenantServers } = options;
  const served = withTwins(kinds);
  try {
    await install(runtime, [...served, ...configKindsOf(served), TOMBSTONE], policiesFor(served));
    await keepRecordsOutOfTheWay(runtime);
    startManagedControllers(runtime, { protect, pollInterval, tenantServers, holdsConfigs: true }, served);
  } catch (error) {
    await runtime.stop();
    throw error;
  }
  return { stop: () => runtime.stop() };
}
