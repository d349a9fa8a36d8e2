import { LRUCache } from 'lru-cache';
import type { FunctionResponse } from '../built-ins/api.ts';
import { decodeResponse } from './wire.ts';

const MAX_BYTES = 8 * 2 ** 20;

/** A function's replies, for as long as their TTL says that the same request would get the same. */
export class Replies {
  readonly #byRequest = new LRUCache<string, Buffer>({
    maxSize: MAX_BYTES,
    sizeCalculation: (reply) => reply.length,
  });

  /** Its TTL is what is left of it, so that remembering a reply never puts off the next call. */
  recall(request: string): FunctionResponse | undefined {
    const reply = this.#byRequest.get(request);
    const ttlMs = this.#byRequest.getRemainingTTL(request);
    return reply && ttlMs > 0 ? { ...decodeResponse(reply), ttlMs } : undefined;
  }

  read(request: string, reply: Buffer): FunctionResponse {
    const response = decodeResponse(reply);
    const ttl = Math.floor(response.ttlMs ?? 0);
    // A failure is tried again sooner than that, and may have passed by then.
    const hasFailed = response.results?.some(({ severity }) => severity === 'Fatal');
    if (ttl > 0 && !hasFailed) this.#byRequest.set(request, reply, { ttl });
    return response;
  }
}
