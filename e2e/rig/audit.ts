import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { KubeObject } from '@leafward/model';

export type AuditEvent = Readonly<{
  stage: string;
  verb: string;
  requestURI: string;
  requestReceivedTimestamp: string;
  user: { username: string };
  objectRef?: {
    apiGroup?: string;
    resource: string;
    subresource?: string;
    namespace?: string;
    name?: string;
  };
  responseStatus?: { code: number; message?: string };
  requestObject?: unknown;
  responseObject?: KubeObject;
}>;

export const CONTROLLER_USER = 'system:serviceaccount:leafward-system:leafward';
export const COLLECTOR_USER = 'system:serviceaccount:kube-system:generic-garbage-collector';
export const NAMESPACE_CONTROLLER_USER = 'system:serviceaccount:kube-system:namespace-controller';
const AGGREGATOR_USER = 'system:serviceaccount:kube-system:clusterrole-aggregation-controller';
export const MANAGER_USER = 'system:kube-controller-manager';

export const WRITE_VERBS = ['create', 'update', 'patch', 'delete', 'deletecollection'];

export const AUDIT_RULES = [
  { level: 'None', users: ['system:apiserver', AGGREGATOR_USER] },
  { level: 'None', nonResourceURLs: ['*'] },
  { level: 'None', resources: [{ group: 'coordination.k8s.io' }] },
  { level: 'Metadata', users: [MANAGER_USER], verbs: ['watch'], omitStages: ['ResponseComplete'] },
  { level: 'None', users: [MANAGER_USER] },
  { level: 'None', users: [NAMESPACE_CONTROLLER_USER], verbs: ['list', 'deletecollection'] },
  { level: 'Metadata', verbs: WRITE_VERBS, resources: [{ group: 'apiextensions.k8s.io' }] },
  // The ledger names the kinds of every test, so its content would make each write look like one about them all.
  { level: 'Metadata', resources: [{ group: 'leafward.dev', resources: ['holdledgers'] }] },
  { level: 'RequestResponse', verbs: WRITE_VERBS },
  { level: 'Metadata', users: [CONTROLLER_USER] },
];

/** The lines that a file gains from now on, and that name one of these words. */
export class Tail {
  #offset: number;

  constructor(
    private readonly file: string,
    readonly words = new Set<string>(),
  ) {
    this.#offset = this.#open((fd) => fstatSync(fd).size);
  }

  /** Those since the last call. */
  read(): string[] {
    const bytes = this.#open((fd) => {
      const buffer = Buffer.allocUnsafe(Math.max(fstatSync(fd).size - this.#offset, 0));
      return buffer.subarray(0, readSync(fd, buffer, { position: this.#offset }));
    });
    const whole = bytes.lastIndexOf('\n') + 1;
    this.#offset += whole;
    const words = [...this.words];
    const lines = bytes.toString('utf8', 0, whole).split('\n');
    return lines.filter((line) => words.some((word) => line.includes(word)));
  }

  #open<T>(use: (fd: number) => T): T {
    const fd = openSync(this.file, 'a+');
    try {
      return use(fd);
    } finally {
      closeSync(fd);
    }
  }
}

/** The audit events about one test. */
export class Audit extends Tail {
  readonly #events: AuditEvent[] = [];

  events(): readonly AuditEvent[] {
    // The first line may be the end of one that was being written when this began.
    for (const line of this.read())
      if (line.startsWith('{"kind":"Event"')) this.#events.push(JSON.parse(line));
    return this.#events;
  }

  /** Every write that the user tried, refused ones too. */
  writesBy(user = CONTROLLER_USER): AuditEvent[] {
    return this.events().filter((event) => event.user.username === user && WRITE_VERBS.includes(event.verb));
  }
}
