import { setTimeout as sleep } from 'node:timers/promises';

const EXPIRED = JSON.stringify({
  type: 'ERROR',
  object: {
    apiVersion: 'v1',
    kind: 'Status',
    code: 410,
    reason: 'Expired',
    message: 'too old resource version',
  },
});

/** Delays or loses the events of one resource. A watch never reorders events, so neither does this. */
export class WatchFaults {
  readonly #delayedUntil = new Map();
  readonly #lostUntil = new Map();
  /** The resource of each watch that is open. */
  readonly open = [];

  /** What happens from now on arrives only when the time is up. */
  delay(resource, ms) {
    this.#delayedUntil.set(resource, Math.max(Date.now() + ms, this.#delayedUntil.get(resource) ?? 0));
  }

  /** What happens from now on never arrives. When the time is up, the watch ends with 410. */
  lose(resource, ms) {
    this.#lostUntil.set(resource, Date.now() + ms);
  }

  /** For watches that are opened from now on. */
  reset() {
    this.#delayedUntil.clear();
    this.#lostUntil.clear();
  }

  async relay(resource, stream, outgoing) {
    this.open.push(resource);
    outgoing.on('close', () => {
      this.open.splice(this.open.indexOf(resource), 1);
      stream.destroy();
    });
    let sent = Promise.resolve();
    const sendAt = (time, send) => {
      sent = sent
        .then(() => time > Date.now() && sleep(time - Date.now(), undefined, { ref: false }))
        .then(send);
    };
    let partial = '';
    for await (const chunk of stream.setEncoding('utf8')) {
      const text = partial + chunk;
      const whole = text.lastIndexOf('\n') + 1;
      partial = text.slice(whole);
      const lostUntil = this.#lostUntil.get(resource) ?? 0;
      if (lostUntil > Date.now()) return sendAt(lostUntil, () => outgoing.end(`${EXPIRED}\n`));
      sendAt(this.#delayedUntil.get(resource) ?? 0, () => outgoing.write(text.slice(0, whole)));
    }
    sendAt(0, () => outgoing.end(partial));
  }
}
