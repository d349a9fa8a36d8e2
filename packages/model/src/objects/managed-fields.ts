import { dig, digString } from './json.ts';

/** Who owns the field at this path, by an object's `managedFields`. A field that was removed has no owner. */
export function managersOfField(entries: readonly unknown[], path: readonly string[]): string[] {
  const members = path.map((field) => `f:${field}`);
  return entries
    .filter((entry) => dig(entry, 'fieldsV1', ...members) !== undefined)
    .map((entry) => digString(entry, 'manager') ?? '');
}
