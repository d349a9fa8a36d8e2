export type Repository = Readonly<{ host: string; repository: string }>;
export type Reference = Repository & Readonly<{ tagOrDigest: string }>;

const NAME =
  /^((?:[a-z\d-]+(?:\.[a-z\d-]+)+|localhost|[a-z\d-]+(?=:\d))(?::\d{1,5})?)\/([a-z\d][\w.-]*(?:\/[a-z\d][\w.-]*)*)(?::(\w[\w.-]{0,127}))?(?:@(sha256:[\da-f]{64}))?$/;

/** `HOST/REPOSITORY:TAG` or `HOST/REPOSITORY@DIGEST`. As in Crossplane v2, there is no default host or tag. */
export function parseReference(text: string): Reference | undefined {
  const [, , , tag, digest] = NAME.exec(text) ?? [];
  const [repository, tagOrDigest] = [parseRepository(text), digest ?? tag];
  return repository && tagOrDigest ? { ...repository, tagOrDigest } : undefined;
}

/** `HOST/REPOSITORY`, whether or not a tag or a digest follows. */
export function parseRepository(text: string): Repository | undefined {
  const [, host, repository] = NAME.exec(text) ?? [];
  return host && repository && URL.canParse(`https://${host}`) ? { host, repository } : undefined;
}

/** What identifies a package in the Lock: its name without a version. */
export const sourceOf = ({ host, repository }: Repository): string => `${host}/${repository}`;

export const isDigest = (text: string): boolean => /^sha256:[\da-f]{64}$/.test(text);

export const isDockerHub = (host: string): boolean => /^(index\.|registry-1\.)?docker\.io$/.test(host);
