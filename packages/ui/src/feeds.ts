import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@leafward/model';
import type { Answer } from './documents.ts';
import type { Content } from './server.ts';

/** Gives a document whenever it may have changed. One that ends is called again, so it may also read just once. */
export type Follow = (signal: AbortSignal) => AsyncIterable<unknown>;

/** A browser lets a hidden tab ask only once a minute, and that should keep its feed going. */
const IDLE_MS = 90_000;
/** Between two calls of a source. One that was slow to answer rests longer, to spare the cluster. */
const REST = { leastMs: 2_000, mostMs: 15_000, factor: 5 };
/** How long the first request waits for a document, before it is told that there is none yet. */
const FIRST_ANSWER_MS = 5_000;
/** Each has watches of its own, so clicking through a fleet must not leave one behind for every object. */
const MAX_FEEDS = 16;

function contentOf(answer: Answer<unknown>): Content {
  const body = JSON.stringify(answer);
  return {
    type: 'application/json',
    body,
    etag: `"${createHash('sha256').update(body).digest('base64url')}"`,
  };
}

/** The latest document of one source, for as long as someone asks for it. A failure keeps the last document. */
class Feed {
  #answer: Answer<unknown> = {};
  #content?: Content;
  readonly #abort = new AbortController();
  readonly #idle = setTimeout(() => this.stop(), IDLE_MS).unref();
  #onAnswer = () => {};
  readonly #first = new Promise<void>((resolve) => {
    this.#onAnswer = resolve;
    setTimeout(resolve, FIRST_ANSWER_MS).unref();
  });

  get isOver(): boolean {
    return this.#abort.signal.aborted;
  }

  async run(follow: Follow): Promise<void> {
    while (!this.isOver) {
      const began = Date.now();
      let firstMs: number | undefined;
      try {
        for await (const document of follow(this.#abort.signal)) {
          if (this.isOver) return;
          firstMs ??= Date.now() - began;
          this.#set({ document });
        }
      } catch (error) {
        this.#set({ document: this.#answer.document, error: messageOf(error) });
      }
      const restMs = Math.min((firstMs ?? Date.now() - began) * REST.factor, REST.mostMs);
      await sleep(Math.max(restMs, REST.leastMs), undefined, { ref: false });
    }
  }

  async read(): Promise<Content> {
    this.#idle.refresh();
    await this.#first;
    this.#content ??= contentOf(this.#answer);
    return this.#content;
  }

  stop(): void {
    clearTimeout(this.#idle);
    this.#abort.abort();
  }

  #set(answer: Answer<unknown>): void {
    if (answer.document !== this.#answer.document || answer.error !== this.#answer.error) {
      this.#answer = answer;
      this.#content = undefined;
    }
    this.#onAnswer();
  }
}

/** Tabs that show the same thing share one feed. Nothing is read from the cluster while no tab is open. */
export class Feeds {
  /** The one that was asked for longest ago comes first. */
  readonly #feeds = new Map<string, Feed>();

  read(key: string, follow: Follow): Promise<Content> {
    const known = this.#feeds.get(key);
    const feed = known && !known.isOver ? known : new Feed();
    this.#feeds.delete(key);
    this.#feeds.set(key, feed);
    for (const [oldKey, old] of this.#feeds) {
      if (this.#feeds.size <= MAX_FEEDS && !old.isOver) break;
      old.stop();
      this.#feeds.delete(oldKey);
    }
    if (feed !== known) void feed.run(follow);
    return feed.read();
  }

  close(): void {
    for (const feed of this.#feeds.values()) feed.stop();
  }
}
