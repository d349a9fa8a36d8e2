import {
  failedReport,
  isStale,
  publishConnectionSecret,
  type Report,
  removeFormerConnectionSecrets,
  StaleError,
  satisfies,
} from '@leafward/core';
import {
  connectionSecretOf,
  decodeSecret,
  isConditionTrue,
  isOwnedBy,
  type KubeObject,
  keyOf,
  messageOf,
  notReady,
} from '@leafward/model';
import { annotationProblems } from '@leafward/model/api';
import { ensureAnchor } from './anchor.ts';
import { byClaimKey, decideBinding } from './binding.ts';
import type { Context } from './context.ts';
import { unrelease } from './release.ts';
import { CLAIM_MANAGER, claimPatch, compositeManifest } from './sync-spec.ts';
import { awaitingTeardownReport, boundReport } from './sync-status.ts';

/** Returns when it was last written. */
async function propagateSecret({ runtime, secrets }: Context, claim: KubeObject, composite: KubeObject) {
  const [from, to] = [connectionSecretOf(composite), connectionSecretOf(claim)];
  if (!to) await removeFormerConnectionSecrets(runtime, secrets, claim);
  const source = from && secrets.get(from.name, from.namespace);
  // The composite's reference could name anyone's Secret. Only its own may be copied to a tenant.
  if (!to || !source || !isOwnedBy(source, composite) || !isConditionTrue(composite, 'Ready'))
    return undefined;
  return publishConnectionSecret(runtime, secrets, claim, to, decodeSecret(source));
}

export type Synced = Readonly<{ claim: KubeObject; report: Report; error?: unknown }>;

/** Binds a live claim, sends its spec down, and says what comes back up. */
export async function syncClaim(context: Context, observed: KubeObject): Promise<Synced> {
  const { runtime, definition, composites, namespaces } = context;
  const namespaceUid = namespaces.get(observed.metadata.namespace ?? '')?.metadata.uid;
  if (!namespaceUid) throw new StaleError('the namespace is not in the cache yet');
  const binding = decideBinding({
    claim: observed,
    namespaceUid,
    naming: composites.find(byClaimKey, keyOf(observed)),
    compositeNamed: (name) => composites.get(name),
  });
  if (binding.state === 'refused')
    return { claim: observed, report: failedReport(observed, binding.message) };
  if (binding.state === 'awaitingTeardown')
    return { claim: observed, report: awaitingTeardownReport(binding.composite) };

  const found = binding.state === 'bound' ? binding.composite : undefined;
  const compositeName = binding.state === 'bound' ? binding.composite.metadata.name : binding.name;
  const patch = claimPatch({ definition, claim: observed, compositeName, composite: found });
  // Finalizer, name and anchor all come before the composite, so that no crash can leave it untracked.
  const claim = satisfies(observed, patch) ? observed : await runtime.client.mergePatch(observed, patch);
  await ensureAnchor(context, claim);

  const live = found && (await unrelease(context, found));
  const { manifest, tracked } = compositeManifest(
    { definition, claim, compositeName, composite: live },
    namespaceUid,
  );
  if (!live) composites.expect(compositeName);
  const composite = await runtime.writer.apply(manifest, CLAIM_MANAGER, live, tracked);

  const withFailure = (report: Report, message: string): Report => {
    const failure = failedReport(claim, message);
    return {
      ...report,
      conditions: [...report.conditions, ...failure.conditions],
      waits: [...failure.waits, ...report.waits],
    };
  };
  try {
    const report = boundReport(claim, composite, await propagateSecret(context, claim, composite));
    const problems = annotationProblems(claim);
    return { claim, report: problems.length > 0 ? withFailure(report, problems.join('; ')) : report };
  } catch (error) {
    if (isStale(error)) throw error;
    // Ready promises a usable secret.
    const report = { ...boundReport(claim, composite), conditions: [notReady('Waiting', messageOf(error))] };
    return { claim, report: withFailure(report, messageOf(error)), error };
  }
}
