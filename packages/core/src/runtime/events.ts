import { type KubeObject, messageOf, refOf, sha256, timestamp } from '@leafward/model';
import QuickLru from 'quick-lru';
import type { Client } from '../client/client.ts';
import type { Logger } from './logger.ts';

/** The API server drops an event after an hour by default, so a lasting fault is told again by then. */
const REPEAT_AFTER_MS = 60 * 60_000;
const MAX_MESSAGE_LENGTH = 1024;

/** Kubernetes events, each sent once. They are best effort: what a user must see also goes into status. */
export class Events {
  readonly #sent = new QuickLru<string, true>({ maxSize: 10_000, maxAge: REPEAT_AFTER_MS });

  constructor(
    private readonly client: Client,
    private readonly log: Logger,
  ) {}

  record(object: KubeObject, type: 'Normal' | 'Warning', reason: string, message: string): void {
    const { uid, namespace = 'default' } = object.metadata;
    // The name is derived, so that a restart does not repeat the event.
    const name = `leafward.${sha256([uid, reason, message].join('\n')).slice(0, 24)}`;
    if (this.#sent.has(name)) return;
    this.#sent.set(name, true);
    const now = timestamp();
    const event = {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name, namespace },
      involvedObject: { ...refOf(object), uid },
      type,
      reason,
      message: message.slice(0, MAX_MESSAGE_LENGTH),
      source: { component: 'leafward' },
      firstTimestamp: now,
      lastTimestamp: now,
      count: 1,
    };
    this.client
      .create(event)
      .catch((error) => this.log.debug('event not recorded', { cause: messageOf(error) }));
  }
}
