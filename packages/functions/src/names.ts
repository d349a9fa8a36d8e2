import { groupKindOf, type Kind, sha256 } from '@leafward/model';

const MAX_LENGTH = 63;
const HASH_LENGTH = 12;

type Rule = Readonly<{ maxLength?: number; noDots?: boolean; letterFirst?: boolean }>;

/** Kinds whose names must be more than a DNS subdomain. */
const RULES: Readonly<Record<string, Rule>> = {
  'Namespace.': { noDots: true },
  'Service.': { noDots: true, letterFirst: true },
  // Their controllers add eleven characters, and put the result in a label.
  'CronJob.batch': { maxLength: 52 },
  'StatefulSet.apps': { maxLength: 52, noDots: true },
};

/** The start of `text`, in a form that any DNS subdomain may continue with a "-". */
export const nameStem = (text: string, length: number): string => text.slice(0, length).replace(/\.$/, '-');

/** The `generateName` of a resource whose template gives it no name. */
export function namePrefixFor(kind: Kind, rootName: string): string {
  const { noDots, letterFirst } = RULES[groupKindOf(kind)] ?? {};
  // The root's name comes from a label, which allows more than a name does.
  const name = rootName.toLowerCase().replace(noDots ? /[_.]/g : /_|\.(?![a-z0-9])|(?<![a-z0-9])\./g, '-');
  return `${letterFirst && /^\d/.test(name) ? `x${name}`.slice(0, MAX_LENGTH - 1) : name}-`;
}

/** Crossplane v2's names. A retry derives the same one, so it finds what the first try made. */
export function derivedName(kind: Kind, prefix: string, seed: string): string {
  const { maxLength = MAX_LENGTH } = RULES[groupKindOf(kind)] ?? {};
  const stem = nameStem(prefix.replace(/-$/, ''), maxLength - HASH_LENGTH - 1);
  return `${stem}-${sha256(seed).slice(0, HASH_LENGTH)}`;
}
