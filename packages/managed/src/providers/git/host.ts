import { UserError } from '@leafward/model';

export type Settings = Readonly<{ name: string; description: string; visibility: string }>;

export type Repository = Settings &
  Readonly<{
    id: string;
    /** The organization, group or user. */
    namespace: string;
    archived: boolean;
    /** Deleted, on a host that keeps it for a while. */
    trashed: boolean;
    webUrl: string;
    httpUrl: string;
    sshUrl: string;
  }>;

export type FilePlace = Readonly<{ repository: string; branch: string; path: string }>;
export type GitFile = Readonly<{ content: Buffer; blobId: string; lastCommitId: string }>;
/** Creates the file if there is no `previous`, and removes it if there is no `content`. */
export type Commit = Readonly<{ message: string; content?: string; previous?: GitFile }>;

/** What the Repository and File kinds need of a Git host. Undefined stands for the host's "not found". */
export type GitHost = Readonly<{
  close(): Promise<void>;
  repositoryById(id: string): Promise<Repository | undefined>;
  /** A name that only redirects to a renamed repository is free. */
  repositoryAt(namespace: string, name: string): Promise<Repository | undefined>;
  /** Throws unless the namespace exists. */
  checkNamespace(namespace: string): Promise<void>;
  /** Hosts answer "not found" for what a token may not see. This tells whether it sees all of a namespace. */
  seesAllOf(namespace: string): Promise<boolean>;
  create(namespace: string, settings: Settings, withReadme: boolean): Promise<void>;
  edit(repository: Repository, settings: Settings): Promise<void>;
  archive(repository: Repository): Promise<void>;
  unarchive(repository: Repository): Promise<void>;
  delete(repository: Repository): Promise<void>;
  readFile(place: FilePlace): Promise<GitFile | undefined>;
  /** The messages of the commits that touched a file, newest first. */
  history(place: FilePlace): AsyncIterable<string>;
  commit(place: FilePlace, commit: Commit): Promise<void>;
}>;

export function splitFullName(fullName: string): [namespace: string, name: string] {
  const slash = fullName.lastIndexOf('/');
  if (slash <= 0 || fullName.endsWith('/')) {
    throw new UserError(`spec.forProvider.repository: expected owner/name, got ${JSON.stringify(fullName)}`);
  }
  return [fullName.slice(0, slash), fullName.slice(slash + 1)];
}

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export async function confirmNoRepository(host: GitHost, namespace: string, name: string): Promise<void> {
  if (await host.seesAllOf(namespace)) return;
  throw new UserError(
    `${namespace}/${name} was not found, but the token cannot see every repository of ${namespace}, so it may still exist`,
  );
}
