import { conditionOf, dig, isConditionTrue, isDeleting, type KubeObject, labelOf } from '@leafward/model';
import { isPackage, PACKAGE_LABEL, PROVIDER, packageTypeOf } from '@leafward/model/api';
import { ailmentOf, providerOutageOf } from '../packages/health.ts';
import { dependenciesOf, installedBy, isActiveRevision } from '../packages/relations.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Finding } from './finding.ts';
import { finding, unestablished } from './own.ts';
import { inspectPackage } from './remedies.ts';

/** Whatever such a resource's own status says is old. */
export function providerDown(snapshot: Snapshot, object: KubeObject): Finding | undefined {
  const outage = providerOutageOf(snapshot, object);
  if (!outage) return undefined;
  const { revision, message, since } = outage;
  const name = labelOf(revision, PACKAGE_LABEL.package) ?? revision.metadata.name;
  const effect = isDeleting(object)
    ? 'nothing deletes it'
    : 'no change reaches it, and its status may be old';
  return finding(object, 'ProviderError', `Provider ${name} is not running, so ${effect}: ${message}`, {
    since,
    remedies: [inspectPackage({ apiVersion: PROVIDER.apiVersion, kind: PROVIDER.kind, name })],
    advisory: !isDeleting(object) && isConditionTrue(object, 'Ready') ? true : undefined,
  });
}

function ailing(object: KubeObject): Finding | undefined {
  const ailment = ailmentOf(object);
  if (!ailment) return undefined;
  return finding(
    object,
    ailment.status === 'False' ? 'Error' : 'NotReady',
    `not healthy: ${ailment.message ?? ailment.reason}`,
    {
      since: ailment.lastTransitionTime,
      remedies: [inspectPackage(object)],
    },
  );
}

/** What is the matter with a package, with what it has installed, and with the packages that it needs. */
export function unhealthyPackage(snapshot: Snapshot, object: KubeObject): Finding | undefined {
  if (!packageTypeOf(object)) return undefined;
  if (!isPackage(object)) return isActiveRevision(object) ? ailing(object) : undefined;
  const needed = new Set([object]);
  for (const pkg of needed) for (const dependency of dependenciesOf(snapshot, pkg)) needed.add(dependency);
  // A definition that no policy has activated is not meant to be served.
  const isMeant = (installed: KubeObject) => dig(installed, 'spec', 'state') !== 'Inactive';
  const causes = [
    ...[...needed].slice(1).flatMap((pkg) => ailing(pkg) ?? []),
    ...installedBy(snapshot, object)
      .filter(isMeant)
      .flatMap((installed) => unestablished(installed) ?? []),
  ];
  const own = ailing(object);
  if (own && causes.length === 0) return own;
  if (causes.length > 0)
    return finding(object, 'Ready', own ? 'not healthy' : 'Healthy', {
      causes: own ? [own, ...causes] : causes,
    });
  return conditionOf(object, 'Healthy')
    ? undefined
    : finding(
        object,
        'NotReady',
        'not installed yet; if this lasts, check that Leafward or Crossplane is running',
      );
}
