import { dig, digRecord, isRecord, redact } from '@leafward/model';
import type { Change, FieldDiff } from '../document.ts';

export type Redactor = (text: string) => string;

/** The values of the Secrets in here, at any depth: a template and a provider's `manifest` can hold one. */
export function secretValuesIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  if (dig(value, 'kind') !== 'Secret') return Object.values(value).flatMap(secretValuesIn);
  const textsAt = (field: string) => Object.values(digRecord(value, field) ?? {}).map(String);
  const encoded = textsAt('data');
  return [
    ...textsAt('stringData'),
    ...encoded,
    ...encoded.map((text) => Buffer.from(text, 'base64').toString()),
  ];
}

export function redactorOf(objects: readonly unknown[], others: readonly Redactor[]): Redactor {
  const values = objects.flatMap(secretValuesIn);
  return (text) =>
    others.reduce((rest, other) => other(rest), values.length > 0 ? redact(text, values) : text);
}

const BASE64 = /[A-Za-z0-9+/]{8,}={0,2}/g;

/** Also one that was put into a longer text, which was then encoded. */
function holdsSecret(value: unknown, redactor: Redactor): boolean {
  if (value === undefined) return false;
  if (Array.isArray(value) || isRecord(value))
    return Object.values(value).some((it) => holdsSecret(it, redactor));
  const text = String(value);
  const decoded = (text.match(BASE64) ?? []).map((it) => Buffer.from(it, 'base64').toString());
  return [text, ...decoded].some((it) => redactor(it) !== it);
}

export type Concealment = Readonly<{
  redactor: Redactor;
  /** Not all secret values are known, so any text that was there may be one. */
  hidesOldTexts?: boolean;
}>;

function concealField(
  diff: FieldDiff,
  isSecret: boolean,
  { redactor, hidesOldTexts }: Concealment,
): FieldDiff {
  const { before, after, ...rest } = diff;
  const sides = [before, after].filter((it) => it !== undefined);
  const isSensitive =
    (isSecret && /^data\b/.test(diff.field)) ||
    /\bstringData\b/.test(diff.field) ||
    (hidesOldTexts && before !== undefined && !['number', 'boolean'].includes(typeof before));
  const field = redactor(diff.field);
  if (!isSensitive && !holdsSecret(sides, redactor)) return { ...diff, field };
  // A template is still worth reading around the secret.
  const [old, now] = [before, after].map((it) => (typeof it === 'string' ? redactor(it) : it));
  const isTemplate = sides.every((it) => typeof it === 'string' && it.trim().includes('\n'));
  return !isSensitive && isTemplate && old !== now && !holdsSecret([old, now], redactor)
    ? { ...rest, field, before: old, after: now }
    : { ...rest, field, sensitive: true };
}

/** The change without any secret value. */
export function conceal(change: Change, concealment: Concealment): Change {
  const { object, fields, note } = change;
  return {
    ...change,
    fields: fields?.map((diff) => concealField(diff, object.kind === 'Secret', concealment)),
    note: note && concealment.redactor(note),
  };
}
