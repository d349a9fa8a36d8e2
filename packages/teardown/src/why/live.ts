import {
  ANNOTATION,
  annotationList,
  annotationOf,
  type Blocker,
  blockersOf,
  conditionOf,
  describeRef,
  isClaim,
  isDeleting,
  type KubeObject,
  LABEL,
  labelOf,
  refsBeneath,
} from '@leafward/model';
import { formerRefOf, predecessorOf } from '@leafward/model/api';
import type { Snapshot } from '../snapshot.ts';
import type { Finding } from './finding.ts';
import { failing, finding, fromBlocker, paused, unestablished, unready } from './own.ts';
import { providerDown, unhealthyPackage } from './packages.ts';
import { approvePrune, askOperator, endGrace, restore, saveRemains } from './remedies.ts';
import { apiFaultsOf } from './unreadable.ts';

const names = (blocker: Blocker, { kind, metadata }: KubeObject) =>
  blocker.kind === kind && blocker.name === metadata.name;

export const blockerOn = (owner: KubeObject, child: KubeObject): Blocker | undefined =>
  blockersOf(owner).find((blocker) => names(blocker, child));

/** Only its composite knows that a resource fails the Composition's readiness check, and since when. */
export function failedCheckOf(owner: KubeObject, child: KubeObject): Finding | undefined {
  const blocker = isClaim(owner) ? undefined : blockerOn(owner, child);
  return blocker?.reason === 'NotReady' ? { ...unready(child), since: blocker.since } : undefined;
}

/** What the object's status says of the things beneath it that the reader may not see. */
export function hiddenCausesOf(snapshot: Snapshot, object: KubeObject): Finding[] {
  if (snapshot.surveyed.hidden.size === 0) return [];
  const hidden = refsBeneath(object).filter((ref) => snapshot.isHidden(ref) && !snapshot.faultOf(ref));
  const [first] = hidden;
  if (!first) return [];
  const visible = snapshot.childrenOf(object);
  const causes = blockersOf(object)
    .filter((blocker) => !visible.some((child) => names(blocker, child)))
    .map(fromBlocker);
  const culprit = causes.find(({ reason }) => reason !== 'DependentsRemain') ?? causes[0];
  return causes.map((it) =>
    it === culprit && isClaim(object) ? { ...it, remedies: [askOperator(first)] } : it,
  );
}

/** What the composite no longer wants, or never made, and is still there. */
function leftoversOf(composite: KubeObject, children: readonly KubeObject[]): Finding[] {
  if (blockersOf(composite).length === 0) return [];
  const withheld = new Set(annotationList(composite, ANNOTATION.withheld));
  // A slash may be part of a resource name, or lead into a nested composite, which is explained by itself.
  const isOwn = (blocker: Blocker) =>
    !blocker.resource?.includes('/') ||
    children.some((child) => withheld.has(child.metadata.uid) && names(blocker, child));
  return blockersOf(composite)
    .filter(({ reason }) =>
      ['BeforeDeleteFailed', 'PruneWithheld', 'NotComposed', 'InUse', 'Protected', 'Refused'].includes(
        reason,
      ),
    )
    .filter(isOwn)
    .map((blocker) => ({
      ...fromBlocker(blocker),
      remedies: blocker.reason === 'PruneWithheld' ? [approvePrune(composite, blocker.resource)] : [],
    }));
}

/** Why an object that nobody has deleted is not as it should be. Undefined if it is. */
export function explainLive(
  snapshot: Snapshot,
  object: KubeObject,
  explainDeleting: (object: KubeObject) => Finding,
): Finding | undefined {
  const own = paused(object) ?? providerDown(snapshot, object) ?? unhealthyPackage(snapshot, object);
  if (own) return own;
  const predecessor = snapshot.get(predecessorOf(object));
  if (predecessor && isDeleting(predecessor)) {
    const message =
      'not ready: it was applied after its grace had ended, and waits for the old resources to go';
    return {
      ...unready(object),
      message,
      remedies: [saveRemains(predecessor)],
      causes: [explainDeleting(predecessor)],
    };
  }
  const explainChild = (child: KubeObject) =>
    isDeleting(child)
      ? explainDeleting(child)
      : (explainLive(snapshot, child, explainDeleting) ?? failedCheckOf(object, child) ?? []);
  // A loop of owner references has no outermost member to start from.
  const beneath = snapshot.childrenOf(object);
  const lineage = beneath.length > 0 ? snapshot.lineageOf(object) : [];
  const children = beneath.filter((child) => !lineage.some((it) => it.metadata.uid === child.metadata.uid));
  const isLooped = !!lineage[0] && snapshot.ownerOf(lineage[0]) !== undefined;
  const causes = [
    ...(isLooped ? [] : children.flatMap(explainChild)),
    ...(isClaim(object) ? [] : leftoversOf(object, children)),
    ...hiddenCausesOf(snapshot, object),
    ...(snapshot.unreadable.length > 0 && refsBeneath(object).length > 0
      ? apiFaultsOf(snapshot, object)
      : []),
  ];
  const isUnready = conditionOf(object, 'Ready')?.status === 'False';
  // A claim repeats its composite's error.
  const failure = isClaim(object) && causes.length > 0 ? undefined : failing(object);
  if (failure) return { ...failure, causes };
  if (causes.length > 0)
    return isUnready
      ? { ...unready(object), message: 'not ready', causes }
      : finding(object, 'Ready', 'Ready', { causes });
  return isUnready ? unready(object) : unestablished(object);
}

/** What has lost its claim or its composite has a deadline and a way back, whatever else is the matter with it. */
export function withRelease(object: KubeObject, trouble: Finding | undefined): Finding | undefined {
  if (!labelOf(object, LABEL.released)) return trouble;
  const deadline = annotationOf(object, ANNOTATION.deleteAfter);
  const until = annotationOf(object, ANNOTATION.gracePending)
    ? 'its claim has gone and the grace has passed'
    : deadline;
  const former = formerRefOf(object);
  const loss = former ? `${describeRef(former)} was deleted. What it composed` : 'its claim was deleted. It';
  const isUnreadable = !!deadline && Number.isNaN(Date.parse(deadline));
  const why = isUnreadable
    ? `, since ${ANNOTATION.deleteAfter} is not a time such as 2030-01-31T12:00:00Z`
    : '';
  const message =
    deadline && !isUnreadable
      ? `${loss} keeps running until ${until}, and is then torn down`
      : `${loss} keeps running until someone deletes or restores it${why}`;
  return finding(object, 'Released', message, {
    remedies: [restore(object), ...(former ? [endGrace(object)] : [])],
    causes: trouble ? [trouble] : [],
    advisory: true,
  });
}
