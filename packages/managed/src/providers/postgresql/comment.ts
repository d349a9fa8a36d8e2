import { unescape as decode } from 'node:querystring';
import { markIn, withMark, withoutMark } from '../../support/mark.ts';

/** The right to connect. `public` is everyone, and cannot be a role's name. */
export type Grant = Readonly<{ role: string; grantable: boolean }>;

/** A database's comment. It is the one place for Leafward's notes that a dump of the server keeps. */
export type Comment = Readonly<{
  /** What others wrote. */
  text: string;
  mark?: string;
  /** The database has its name and mark, and is not yet handed to its owner. */
  isNew?: boolean;
  /** Present while it is archived: the grants to give back. */
  revoked?: readonly Grant[];
}>;

const NEW = '[leafward-new]';
const ARCHIVED = /\[leafward-archived: ([^\s\]]*)\]/g;

const formatGrant = ({ role, grantable }: Grant) => encodeURIComponent(role) + (grantable ? '+' : '');
const parseGrant = (text: string) => ({
  role: decode(text.replace(/\+$/, '')),
  grantable: text.endsWith('+'),
});

export const parseComment = (comment: string): Comment => ({
  text: withoutMark(comment.replace(ARCHIVED, '').replaceAll(NEW, '')),
  mark: markIn(comment),
  isNew: comment.includes(NEW),
  revoked: [...comment.matchAll(ARCHIVED)].at(-1)?.[1]?.split(',').filter(Boolean).map(parseGrant),
});

export function formatComment({ text, mark, isNew, revoked }: Comment): string {
  const archived = revoked && `[leafward-archived: ${[...new Set(revoked.map(formatGrant))]}]`;
  const notes = [text, isNew && NEW, archived].filter(Boolean).join(' ');
  return mark ? withMark(notes, mark) : notes;
}
