/** `leafward/provider`: what it takes to write a provider of managed resources, and to run it. */
import { Client, createLogger, Runtime } from '@leafward/core';
import { type ManagedKind, startManagedControllers, TOMBSTONE } from '@leafward/managed';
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
}>;

/** Installs the CRDs of these kinds and of their ProviderConfigs, and reconciles them until `stop`. */
export async function startProvider(
  kinds: readonly ManagedKind[],
  options: StartOptions = {},
): Promise<{ stop(): Promise<void> }> {
  const log = createLogger({ level: 'info', format: process.stderr.isTTY ? 'text' : 'json' });
  const runtime = new Runtime(Client.connect(options), log);
  runtime.logSubscriberErrors();
  const { protect = 'destructive', pollIntervalMs: pollInterval = 60_000 } = options;
  const configKinds = new Set(kinds.map(({ provider }) => provider.configKind));
  try {
    await install(runtime, [...kinds, ...configKinds, TOMBSTONE], []);
    startManagedControllers(runtime, { protect, pollInterval, holdsConfigs: true }, kinds);
  } catch (error) {
    await runtime.stop();
    throw error;
  }
  return { stop: () => runtime.stop() };
}
