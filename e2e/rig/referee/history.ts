import { dig, digString, finalizersOf, isDeleting, type KubeObject } from '@leafward/model';
import { type AuditEvent, COLLECTOR_USER, CONTROLLER_USER, WRITE_VERBS } from '../audit.ts';
import type { Recorded } from './recorder.ts';

export type Actor = 'leafward' | 'collector' | 'provider' | 'other';

/** A change, and who made it. */
export type Change = Readonly<{
  object: KubeObject;
  created?: boolean;
  removed?: boolean;
  actor: Actor;
  /** What the request said about the object that it was meant for. */
  meantFor?: 'an existing object' | 'a new object' | 'any object';
  /** Another write landed inside the request that removed the object. No client can keep that out. */
  overtaken?: boolean;
}>;

function actorOf(event: AuditEvent | undefined): Actor {
  const user = event?.user.username;
  if (user === CONTROLLER_USER) return 'leafward';
  if (user === COLLECTOR_USER) return 'collector';
  return user?.startsWith('stand-in') ? 'provider' : 'other';
}

function meantFor({ verb, requestObject: body }: AuditEvent): Change['meantFor'] {
  if (verb === 'create') return 'a new object';
  if (Array.isArray(body)) {
    const isGuarded = body.some(({ path }) => /^\/metadata\/(uid|resourceVersion)$/.test(path));
    return isGuarded ? 'an existing object' : 'any object';
  }
  const guard = dig(body, verb === 'delete' ? 'preconditions' : 'metadata');
  const version = digString(guard, 'resourceVersion');
  // No stored object has version 1, so an apply that names it can only create.
  if (version === '1') return 'a new object';
  return version || digString(guard, 'uid') ? 'an existing object' : 'any object';
}

/** The stored change that a request made, as `uid@revision` or `uid@removed`. */
function outcomeOf({ verb, responseObject: reply }: AuditEvent): string {
  if (!reply) return '';
  if (reply.kind === 'Status') return `${digString(reply, 'details', 'uid')}@removed`;
  const { uid, resourceVersion } = reply.metadata;
  const removes = finalizersOf(reply).length === 0 && (verb === 'delete' || isDeleting(reply));
  return `${uid}@${removes ? 'removed' : resourceVersion}`;
}

/** Joins what was stored with the audit log. */
export function attribute(recorded: readonly Recorded[], audit: readonly AuditEvent[]): Change[] {
  const requests = new Map<string, AuditEvent>();
  for (const event of audit) {
    if (!WRITE_VERBS.includes(event.verb) || (event.responseStatus?.code ?? 500) >= 300) continue;
    if (event.requestURI.includes('dryRun=')) continue;
    // A later request with the same outcome changed nothing.
    if (!requests.has(outcomeOf(event))) requests.set(outcomeOf(event), event);
  }
  const versions = new Map<string, string>();
  return recorded.map(({ revision, ...change }) => {
    const request = requests.get(`${change.object.metadata.uid}@${change.removed ? 'removed' : revision}`);
    // The API server removes an object in a second step after its last finalizer goes, and checks only the UID.
    const tested =
      request?.verb === 'patch' && digString(request.responseObject, 'metadata', 'resourceVersion');
    const overtaken = change.removed && !!tested && tested !== versions.get(change.object.metadata.uid);
    versions.set(change.object.metadata.uid, String(revision));
    return { ...change, actor: actorOf(request), meantFor: request && meantFor(request), overtaken };
  });
}
