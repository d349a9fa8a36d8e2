import { isRecord, type JsonObject } from '@leafward/model';
import { Fault } from '../../fault.ts';
import { put } from '../../values.ts';
import { type Bytes, encode, STRAY_BYTE } from '../bytes.ts';
import { isNegative } from '../float.ts';
import { Unsupported } from '../unsupported.ts';
import { goText } from '../verbs.ts';
import { spend } from './budget.ts';
import { Dict, dictOf, Integer, List, type Value } from './values.ts';
import { YamlFault } from './yaml-events.ts';
import { OLD_BOOLEANS, resolvePlain } from './yaml-scalars.ts';
import { type Dialect, MERGE, readYaml } from './yaml-tree.ts';

const notMergeable = () => new Fault('only mappings can be merged with <<');

const V3: Dialect<Value> = {
  resolve: resolvePlain,
  ignoresBareTag: true,
  scalar: (text, value) => (value === undefined ? encode(text) : value),
  list: (items) => new List(items),
  /** A mapping's own keys win, and then those that are merged first. */
  mapping(pairs) {
    const own = new Map<Bytes, Value>();
    const merged: [Bytes, Value][] = [];
    for (const [key, value] of pairs) {
      if (key !== MERGE && typeof key !== 'string')
        throw new Unsupported('a key that is not a string in fromYaml');
      if (key === MERGE ? pairs.find(([it]) => it === MERGE)?.[1] !== value : own.has(key))
        throw new Fault('a key is used twice');
      if (key !== MERGE) own.set(key, value);
      for (const source of key !== MERGE ? [] : value instanceof List ? value.items.toReversed() : [value]) {
        if (!(source instanceof Dict)) throw notMergeable();
        for (const entry of source.entries) merged.push(entry);
      }
    }
    return dictOf([...merged, ...own]);
  },
};

/** `fromYaml`, which is go-yaml v3: `yes` is a string, and a date is a time. */
export function fromYaml(bytes: Bytes): Value {
  try {
    return readYaml(bytes, V3);
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    throw new Fault(`in line ${error.line} of its text: ${error.message}`);
  }
}

/** A number as a key is written as a float32. */
function keyOf(value: NonNullable<Value>): string {
  if (value instanceof Integer && value.type === 'int') return String(value.value);
  if (typeof value === 'boolean') return String(value);
  const narrow = typeof value === 'number' ? Math.fround(value) : Number.NaN;
  if (!Number.isFinite(narrow)) throw new Unsupported('a key that is a very large number');
  spend(100);
  let digits = 1;
  while (Math.fround(Number(narrow.toPrecision(digits))) !== narrow) digits++;
  return (isNegative(narrow) ? '-' : '') + goText(Number(Math.abs(narrow).toPrecision(digits)));
}

const V2_TO_JSON: Dialect<unknown> = {
  resolve: (text) => OLD_BOOLEANS.get(text) ?? resolvePlain(text),
  ignoresBareTag: false,
  scalar(text, value, isKey) {
    if (value === null && isKey) throw new Fault('a key is empty or null');
    if (value === null) return null;
    const isText = value === undefined || (typeof value === 'object' && !(value instanceof Integer));
    if (isText) return STRAY_BYTE.test(text) ? text.replace(/\p{Cs}/gu, '\ufffd') : text;
    if (isKey) return keyOf(value);
    if (typeof value === 'number' && !Number.isFinite(value)) throw new Fault('a number is not finite');
    return value instanceof Integer ? Number(value.value) : value === 0 ? 0 : value;
  },
  list: (items) => items,
  /** The last of two equal keys wins, even where it is merged in. */
  mapping(pairs) {
    const object: JsonObject = {};
    for (const [key, value] of pairs) {
      if (key !== MERGE) put(object, String(key), value);
      for (const source of key === MERGE ? [value].flat().reverse() : []) {
        if (!isRecord(source)) throw notMergeable();
        for (const [field, item] of Object.entries(source)) put(object, field, item);
      }
    }
    return object;
  },
};

/** As Kubernetes reads a manifest, with go-yaml v2: `yes` is true, and a date is a string. It throws `YamlFault`. */
export const readManifest = (bytes: Bytes): unknown => readYaml(bytes, V2_TO_JSON);
