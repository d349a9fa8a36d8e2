export type DeclaredSource = 'usage' | 'guard' | 'sequence' | 'depends-on';
export type InferredSource =
  'provider-config' | 'reference' | 'secret' | 'container' | 'binding' | 'external-id' | 'attachment';

/** `from` depends on `to`, so `from` goes first. Both are object keys. */
export type Edge = Readonly<{
  from: string;
  to: string;
  source: DeclaredSource | InferredSource;
  /** The field, annotation or object that says so. */
  via: string;
}>;

/** An edge as one owner sees it: an end that lies within a nested composite counts as that composite. */
export type Link = Readonly<{ from: string; to: string; edge: Edge }>;

const DECLARED: ReadonlySet<string> = new Set<DeclaredSource>(['usage', 'guard', 'sequence', 'depends-on']);

export const isInferred = ({ source }: Edge): boolean => !DECLARED.has(source);
