import { ANNOTATION, annotationOf, isRecord, type JsonObject, type KubeObject } from '@leafward/model';
import QuickLru from 'quick-lru';

/** Replaces each part of `value` that equals the model's with the model's, and says whether all of it does. */
function borrowFrom(model: unknown, value: unknown): boolean {
  if (value === model) return true;
  const isAlike = Array.isArray(value) ? Array.isArray(model) : isRecord(value) && isRecord(model);
  if (!isAlike) return false;
  const [theirs, own] = [model, value] as [JsonObject, JsonObject];
  const fields = Object.keys(own);
  let isEqual = fields.length === Object.keys(theirs).length;
  for (const field of fields) {
    if (Object.hasOwn(theirs, field) && borrowFrom(theirs[field], own[field])) own[field] = theirs[field];
    else isEqual = false;
  }
  return isEqual;
}

/**
 * The objects that one template makes are mostly equal, and so are two versions of one object. Keeping their equal
 * parts once makes a fleet's memory grow with what differs. Nobody may change an object of a cache, so none can tell.
 */
export class Sharing {
  readonly #latestByTemplate = new QuickLru<string, KubeObject>({ maxSize: 500 });

  /** For an object that has just been read. Its value stays the same, and so does the identity of its `metadata`. */
  share(object: KubeObject, previous?: KubeObject): void {
    const template = annotationOf(object, ANNOTATION.resourceName) ?? '';
    for (const model of [previous, this.#latestByTemplate.get(template)]) {
      const { metadata } = object;
      borrowFrom(model, object);
      Object.assign(object, { metadata });
    }
    this.#latestByTemplate.set(template, object);
  }
}
