import {
  describe,
  type Hold,
  isClaim,
  isComposite,
  isDeleting,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  listSome,
  NAMESPACE,
  neededBecause,
  sameKind,
} from '@leafward/model';
import { isPackage, isUsage, usageOf } from '@leafward/model/api';
import { perObject } from '../collections.ts';
import { isGuard, isXrd } from '../kinds.ts';
import { dependentsOf } from '../packages/relations.ts';
import { progressOf, wasForeground } from '../progress.ts';
import { neededBy, type Use, usesOf } from '../situation.ts';
import type { Snapshot } from '../snapshot.ts';
import { shortNameOf } from '../tree.ts';
import type { Wave } from '../wave.ts';
import { breakLink, dropUsagesOf } from './cycle.ts';
import type { Finding } from './finding.ts';
import { blockerOn, explainLive, hiddenCausesOf, withRelease } from './live.ts';
import { failing, finalized, finding, paused, unconfirmed, underWay } from './own.ts';
import { providerDown } from './packages.ts';
import { explainProtection } from './protection.ts';
import * as remedy from './remedies.ts';
import { withRollouts } from './rollout.ts';
import { explainStep } from './steps.ts';
import { apiFaultsOf, stuckNamespace } from './unreadable.ts';

/** Follows waits from object to object. Each is explained once, however many wait for it. */
class Inquiry {
  readonly #explained = new Set<KubeObject>();
  readonly #path = new Set<KubeObject>();
  readonly #progressOf = perObject((object: KubeObject) =>
    progressOf(this.snapshot, object, wasForeground(object)),
  );

  constructor(private readonly snapshot: Snapshot) {}

  /** Whether the object is deleted, or will be when its turn comes. */
  isGoing(object: KubeObject): boolean {
    const namespace = this.snapshot.namespaceOf(object);
    return this.snapshot.lineageOf(object).some(isDeleting) || (!!namespace && isDeleting(namespace));
  }

  /** Why an object that should go is still there. */
  going(object: KubeObject): Finding {
    if (this.#path.has(object)) return this.#cycleThrough(object);
    if (this.#explained.has(object))
      return finding(object, 'Deleting', 'see above', { repeats: true, since: undefined });
    this.#explained.add(object);
    this.#path.add(object);
    const found = isDeleting(object) ? this.#deleted(object) : this.#notYetDeleted(object);
    this.#path.delete(object);
    return found;
  }

  held(object: KubeObject, hold: Hold): Finding {
    const protection = hold.reason === 'Protected' && explainProtection(this.snapshot, object);
    if (protection) return protection;
    if (isXrd(object)) {
      const causes = this.snapshot
        .contentsOf(object)
        .filter((one) => this.snapshot.rootOf(one) === one || this.snapshot.ownerOf(one));
      return finding(object, 'InUse', 'in use: it has instances', {
        causes: causes.map((user) => this.#use({ user })),
        remedies: [remedy.cascadeDefinition(object)],
      });
    }
    const causes = usesOf(this.snapshot, object).map((use) => this.#use(use));
    const canCascade =
      isPackage(object) && causes.length > 0 && dependentsOf(this.snapshot, object).length === 0;
    return finding(object, 'InUse', causes.length > 0 ? 'in use' : `in use: ${hold.cause}`, {
      causes,
      remedies: canCascade ? [remedy.cascadeDefinition(object)] : [],
    });
  }

  #use({ user, through }: Use): Finding {
    if (user && this.isGoing(user)) return this.going(user);
    const holder = user ?? through;
    if (!holder) throw new Error('a use has neither a user nor a Usage');
    if (!user && this.isGoing(holder)) return this.going(holder);
    const root = user ? this.snapshot.rootOf(user) : holder;
    const reason = isUsage(holder) ? usageOf(holder).reason : undefined;
    const message = user && through ? `uses it, as ${describe(through)} says` : (reason ?? 'uses it');
    const remedies = [
      remedy.deleteFirst(
        root,
        root === holder ? 'delete it' : `delete ${describe(root)}, which it is part of`,
      ),
      ...(through && isGuard(through) ? [remedy.cascadeGuard(through)] : []),
      ...(user && through && isUsage(through) && !labelOf(through, LABEL.composite)
        ? [remedy.deleteFirst(through, 'or, if it can do without, delete the Usage')]
        : []),
    ];
    return finding(holder, 'InUse', message, {
      remedies,
      since: (through ?? holder).metadata.creationTimestamp,
    });
  }

  #deleted(object: KubeObject): Finding {
    const { snapshot } = this;
    const protection = explainProtection(snapshot, object);
    // An object that only a plan has deleted has not shown yet that its finalizers stay.
    const isReal = object.metadata.deletionTimestamp !== '';
    const { awaits, wave, stalled, runs, hasGrace } = this.#progressOf(object);
    if (protection && stalled) return protection;
    const own =
      (stalled ? paused(object) : undefined) ??
      providerDown(snapshot, object) ??
      (isReal && !sameKind(object, NAMESPACE) ? finalized(object) : undefined);
    if (own) return own;
    if (runs) {
      const causes = runs.map((step) => explainStep(snapshot, object, step));
      return finding(object, 'Deleting', 'being deleted, once its before-delete steps have finished', {
        causes,
      });
    }
    if (hasGrace && isComposite(object))
      return finding(object, 'Deleting', 'being deleted; its resources will keep running for its grace');
    const guards = snapshot.guardsOf(object).filter((guard) => snapshot.dependentsOf(guard).length > 0);
    const owns =
      guards.length === 0 &&
      (isClaim(object) || isComposite(object) || snapshot.contentsOf(object).length > 0);
    const queued = new Set(this.#progressOf(object).inLine);
    const active = awaits.filter((child) => !queued.has(child) && !(wave && this.#isInLine(wave, child)));
    const causes = [
      ...active.map((next) => (owns ? this.going(next) : this.#use({ user: next, through: guards[0] }))),
      ...hiddenCausesOf(snapshot, object),
      ...apiFaultsOf(snapshot, object),
    ];
    if (causes.length === 0)
      return (isReal && (failing(object) ?? stuckNamespace(object))) || underWay(object);
    const inLine = awaits.filter((child) => !this.#explained.has(child) && !active.includes(child));
    const message =
      inLine.length > 0
        ? `being deleted; next in line: ${listSome(inLine.map(shortNameOf))}`
        : 'being deleted';
    return finding(object, 'Deleting', message, { causes });
  }

  #isInLine(wave: Wave, child: KubeObject): boolean {
    return wave.waits.get(child.metadata.uid)?.[0]?.reason === 'DependentsRemain' && !isDeleting(child);
  }

  #notYetDeleted(object: KubeObject): Finding {
    const { snapshot } = this;
    const owner = snapshot.ownerOf(object);
    const wave = owner && isDeleting(owner) ? this.#progressOf(owner).wave : undefined;
    const blocker = owner && blockerOn(owner, object);
    const since = blocker?.since;
    const [hold] = snapshot.holdsOn(object);
    const links = wave?.dependents.get(object.metadata.uid) ?? [];
    const [wait] = wave?.waits.get(object.metadata.uid) ?? [];
    if (owner && wait?.reason === 'Cycle') {
      const remedies = links.slice(0, 1).flatMap((link) => breakLink(snapshot, owner, link));
      return finding(object, 'Cycle', wait.message ?? '', { since, remedies });
    }
    if (links.length > 0 && hold?.reason !== 'Protected') {
      const users = new Set(links.flatMap(({ from }) => snapshot.at(from) ?? []));
      const vias = listSome([...new Set(links.map(({ edge }) => edge.via))]);
      const causes = [...users].map((user) => this.#use({ user }));
      return finding(object, 'DependentsRemain', `will be deleted after what depends on it (${vias})`, {
        since,
        causes,
      });
    }
    if (hold) return { ...this.held(object, hold), since };
    const need = neededBecause(object);
    if (need) {
      const causes = neededBy(snapshot, object).map((user) => this.#use({ user }));
      return finding(object, 'InUse', `still needed${causes.length > 0 ? '' : `: ${need}`}`, {
        since,
        causes,
      });
    }
    if (blocker?.reason === 'Refused') {
      return finding(object, 'Refused', blocker.message ?? 'refused', {
        since,
        remedies: [remedy.retryDelete(object)],
      });
    }
    const isOwnersTurn = !wave || wait?.reason === 'DependentsRemain';
    if (owner && isOwnersTurn && !this.#path.has(owner) && this.isGoing(owner)) {
      return finding(object, 'DependentsRemain', wait?.message ?? 'will be deleted by its owner', {
        causes: [this.going(owner)],
      });
    }
    const root = snapshot.rootOf(object);
    const isBesideRoot = root.metadata.namespace === object.metadata.namespace;
    if (owner && isBesideRoot && !this.isGoing(owner) && !this.#path.has(root) && this.isGoing(root))
      return finding(object, 'DependentsRemain', `will be deleted with ${describe(root)}`, {
        causes: [this.going(root)],
      });
    return finding(
      object,
      'Deleting',
      'is next to be deleted; if this lasts, check that its controller is running',
    );
  }

  #cycleThrough(object: KubeObject): Finding {
    const path = [...this.#path];
    const remedies = path
      .slice(path.indexOf(object))
      .flatMap((member) => dropUsagesOf(this.snapshot, keyOf(member)));
    return finding(object, 'Cycle', 'is part of a cycle: each of the objects above waits for the next', {
      remedies: remedies.slice(0, 1),
    });
  }
}

/** Why these objects, which should go, are still there. */
export function explainAll(snapshot: Snapshot, objects: readonly KubeObject[]): Finding[] {
  const inquiry = new Inquiry(snapshot);
  return objects.map((object) => inquiry.going(object));
}

/** A hold on an object that nobody has deleted is no trouble, so nothing is suggested that would delete its users. */
function asAdvice(object: KubeObject, held: Finding): Finding {
  const calm = (cause: Finding): Finding =>
    cause.reason === 'InUse' && cause.causes.length === 0
      ? { ...cause, remedies: [], since: undefined, advisory: true }
      : cause.reason === 'Protected'
        ? { ...cause, advisory: true }
        : cause;
  return {
    ...held,
    message: `a delete would be refused (${held.message})`,
    remedies: held.reason === 'InUse' ? [remedy.previewDelete(object)] : held.remedies,
    causes: held.causes.map(calm),
    advisory: true,
  };
}

/** What the object is waiting for: to go, if it is going, and else to be ready. It also says what holds it. */
export const explain = (snapshot: Snapshot, object: KubeObject): Finding =>
  withRollouts(snapshot, object, explainOwn(snapshot, object));

function explainOwn(snapshot: Snapshot, object: KubeObject): Finding {
  const inquiry = new Inquiry(snapshot);
  if (inquiry.isGoing(object)) return inquiry.going(object);
  const live = explainLive(snapshot, object, (child) => inquiry.going(child));
  const silence = (!live || live.reason === 'Ready') && unconfirmed(object);
  const trouble = withRelease(object, silence ? { ...silence, causes: live?.causes ?? [] } : live);
  const holds = snapshot.holdsOn(object).map((hold) => asAdvice(object, inquiry.held(object, hold)));
  const [first, ...others] = trouble ? [trouble, ...holds] : holds;
  if (!first) return finding(object, 'Ready', 'Ready');
  if (others.length > 0)
    return finding(object, 'Ready', trouble ? 'not being deleted' : 'Ready', { causes: [first, ...others] });
  return trouble ?? { ...first, message: `Ready, but ${first.message}` };
}
