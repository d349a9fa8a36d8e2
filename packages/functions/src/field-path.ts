import { isRecord, type JsonObject } from '@leafward/model';
import { Fault, fieldName } from './fault.ts';
import { LIMITS } from './limits.ts';
import { describeType, put } from './values.ts';

export type Segment = string | number;

const MAX_UINT32 = 2 ** 32 - 1;
const WILDCARD = '*';

/** Crossplane's syntax: `spec.tags[0].key`, `metadata.labels[app.kubernetes.io/name]`. There is no escaping. */
export function parseFieldPath(text: string): Segment[] {
  const invalid = (cause: string) => new Fault(`invalid field path ${JSON.stringify(text)}: ${cause}`);
  const token = /\[([^[\]]+)\]|(\.?)([^.[\]]+)/y;
  const segments: Segment[] = [];
  while (token.lastIndex < text.length) {
    const position = token.lastIndex;
    const [, bracketed, dot, field] = token.exec(text) ?? [];
    const segment = bracketed === undefined ? field : bracketedSegment(bracketed);
    if (segment === undefined || (dot && position === 0)) {
      throw invalid(`unexpected "${text[position]}" at position ${position}`);
    }
    if (segment === '__proto__') throw invalid('__proto__ is not allowed');
    if (segments.push(segment) > LIMITS.pathSegments) {
      throw new Fault(`a field path may have at most ${LIMITS.pathSegments} segments`);
    }
  }
  if (segments.length === 0) throw invalid('it is empty');
  return segments;
}

function bracketedSegment(text: string): Segment {
  if (/^\d+$/.test(text) && Number(text) <= MAX_UINT32) return Number(text);
  const isQuote = (index: number) => text[index] === '"' || text[index] === "'";
  let [start, end] = [0, text.length];
  while (start < end && isQuote(start)) start++;
  while (end > start && isQuote(end - 1)) end--;
  return text.slice(start, end);
}

function mismatch(path: readonly Segment[], depth: number, found: unknown): Fault {
  const wanted = typeof path[depth] === 'number' ? 'an array' : 'an object';
  return new Fault(
    `${fieldName(path.slice(0, depth)) || 'the root'} is ${describeType(found)}, not ${wanted}`,
  );
}

/** Undefined if there is nothing at the path. A null that is there is a value. */
export function readPath(root: unknown, path: readonly Segment[]): unknown {
  let current = root;
  for (const [depth, segment] of path.entries()) {
    if (typeof segment === 'number') {
      if (!Array.isArray(current)) throw mismatch(path, depth, current);
      current = current[segment];
    } else {
      if (current === null) return undefined;
      if (!isRecord(current)) throw mismatch(path, depth, current);
      current = Object.hasOwn(current, segment) ? current[segment] : undefined;
    }
    if (current === undefined) return undefined;
  }
  return current;
}

/** Creates the objects and arrays on the way, and pads arrays with null. */
export function writePath(root: JsonObject, path: readonly Segment[], value: unknown): void {
  let current: unknown = root;
  for (const [depth, segment] of path.entries()) {
    const next = path[depth + 1];
    const made = () => (next === undefined ? value : typeof next === 'number' ? [] : {});
    if (typeof segment === 'number') {
      if (!Array.isArray(current)) throw mismatch(path, depth, current);
      if (segment > LIMITS.arrayIndex) {
        throw new Fault(`index ${segment} is above the limit of ${LIMITS.arrayIndex}`);
      }
      while (current.length <= segment) current.push(null);
      if (next === undefined || current[segment] === null) current[segment] = made();
      current = current[segment];
    } else {
      if (!isRecord(current)) throw mismatch(path, depth, current);
      if (next === undefined || !Object.hasOwn(current, segment)) put(current, segment, made());
      current = current[segment];
    }
  }
}

export class NullAtWildcard extends Fault {}

/** The paths that exist in full, with each wildcard replaced by an index or a key. */
export function expandWildcards(root: unknown, path: readonly Segment[]): Segment[][] {
  const position = path.indexOf(WILDCARD);
  if (position < 0) return readPath(root, path) === undefined ? [] : [[...path]];
  const [before, after] = [path.slice(0, position), path.slice(position + 1)];
  const parent = readPath(root, before);
  if (parent === undefined) return [];
  if (parent === null) throw new NullAtWildcard(`${fieldName(before)} is null, so it has no items for [*]`);
  if (typeof parent !== 'object') {
    throw new Fault(`${fieldName(before)} is ${describeType(parent)}, so it has no items for [*]`);
  }
  const keys: Segment[] = Array.isArray(parent) ? [...parent.keys()] : Object.keys(parent);
  return keys.flatMap((key) =>
    expandWildcards(readPath(parent, [key]), after).map((rest) => [...before, key, ...rest]),
  );
}

/** The part of a path that passes through objects only. A merge patch replaces what is there. */
export function objectPrefix(path: readonly Segment[]): readonly Segment[] {
  const end = path.findIndex((segment) => typeof segment === 'number' || segment === WILDCARD);
  return end < 0 ? path : path.slice(0, end);
}
