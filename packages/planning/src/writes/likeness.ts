import { mapLeaves } from '@leafward/functions';
import { dig, digRecord, digString, isRecord, type JsonObject, once, sameJson } from '@leafward/model';

// When two writes are so alike that the dry run of one tells the result of the other.

/** Where a write differs from what is there. A list counts as one value, since it is replaced or merged as one. */
export type Differences = Readonly<{ paths: string[]; values: unknown[] }>;

export function differencesOf(live: unknown, wanted: unknown): Differences {
  const found: Differences = { paths: [], values: [] };
  const compare = (old: unknown, value: unknown, path: string) => {
    if (value === undefined) return;
    if (isRecord(value) && Object.keys(value).length > 0) {
      for (const field of Object.keys(value)) compare(dig(old, field), value[field], `${path}/${field}`);
    } else if (!sameJson(old, value)) {
      found.paths.push(path);
      found.values.push([old ?? null, value]);
    }
  };
  compare(live, wanted, '');
  return found;
}

/** Who owns which fields, since that decides what an apply removes. */
export const ownershipOf = (managers: readonly unknown[], writer: string): unknown[] =>
  managers
    .filter((entry) => !digString(entry, 'subresource'))
    .map((entry) => {
      const fields = digRecord(entry, 'fieldsV1');
      // These are keyed by UID.
      const metadata = { ...digRecord(fields, 'f:metadata'), 'f:ownerReferences': undefined };
      return [digString(entry, 'manager') === writer, { ...fields, 'f:metadata': metadata }];
    });

function textsIn(value: unknown): string[] {
  const texts: string[] = [];
  mapLeaves(value, (leaf) => typeof leaf === 'string' && texts.push(leaf));
  return texts;
}

/** From each text in one write to the text at that place in another, which is alike but for names. */
export function translation(from: Differences, to: Differences): Map<string, string> {
  const others = textsIn(to.values);
  return new Map(textsIn(from.values).map((text, i) => [text, others[i] ?? text]));
}

export const translated = (patch: JsonObject, texts: ReadonlyMap<string, string>): JsonObject =>
  mapLeaves(patch, (leaf) => (typeof leaf === 'string' ? (texts.get(leaf) ?? leaf) : leaf)) as JsonObject;

/** A field with more values than this is taken for an identifier, on which no verdict hangs. */
export const MAX_VALUES = 10;

/** Tells objects apart by the fields that a write leaves alone, since validation and admission see those too. */
export class Varieties {
  readonly #valuesByPath = new Map<string, string[]>();

  of(object: JsonObject): string {
    let variety = '';
    const visit = (value: unknown, path: string) => {
      if (isRecord(value)) {
        for (const field of Object.keys(value)) visit(value[field], `${path}/${field}`);
      } else if (value !== undefined) {
        const known = once(this.#valuesByPath, path, () => []);
        const text = JSON.stringify(value);
        if (known.length < MAX_VALUES && !known.includes(text)) known.push(text);
        variety += `${path}=${known.indexOf(text)}`;
      }
    };
    visit(object, '');
    return variety;
  }
}
