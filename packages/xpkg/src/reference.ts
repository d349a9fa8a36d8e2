export type Reference = Readonly<{ host: string; repository: string; tagOrDigest: string }>;

const REFERENCE =
  /^((?:[a-z\d-]+(?:\.[a-z\d-]+)+|localhost)(?::\d+)?)\/([a-z\d][\w.-]*(?:\/[a-z\d][\w.-]*)*)(?::(\w[\w.-]*))?(?:@(sha256:[\da-f]{64}))?$/;

/** `HOST/REPOSITORY:TAG` or `HOST/REPOSITORY@DIGEST`. As in Crossplane v2, there is no default host or tag. */
export function parseReference(text: string): Reference | undefined {
  const [, host, repository, tag, digest] = REFERENCE.exec(text) ?? [];
  const tagOrDigest = digest ?? tag;
  return host && repository && tagOrDigest ? { host, repository, tagOrDigest } : undefined;
}
