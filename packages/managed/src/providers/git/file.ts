import { sha256, UserError } from '@leafward/model';
import * as z from 'zod';
import type { Resource } from '../../provider.ts';
import { checkPath } from '../../support/http.ts';
import { markIn, withMark } from '../../support/mark.ts';
import { type Commit, confirmNoRepository, type FilePlace, type GitFile, splitFullName } from './host.ts';
import { REPOSITORY } from './repository.ts';
import { defineGitKind, type Git } from './session.ts';

/** How many commits by others may bury a file's mark before it counts as unmarked. */
const MAX_HISTORY = 1000;

const parameters = z.object({
  repository: z.string(),
  branch: z.string().min(1).default('main'),
  path: z.string().min(1),
  content: z.string(),
});
type File = Resource<z.output<typeof parameters>>;

function placeOf({ spec: { repository, branch }, name }: File): FilePlace {
  checkPath(name);
  checkPath(repository);
  splitFullName(repository);
  return { repository, branch, path: name };
}

/** A file has no room for a mark, so it is in the message of Leafward's last commit to it. */
async function markOf(git: Git, place: FilePlace, { lastCommitId }: GitFile): Promise<string | undefined> {
  const key = `${lastCommitId} ${place.path}`;
  const known = git.marks.get(key);
  if (known) return known.owner;
  let owner: string | undefined;
  let depth = 0;
  for await (const message of git.history(place)) {
    const mark = markIn(message);
    // A file that exists after Leafward removed it was made by someone else.
    if (!message.startsWith('Remove ')) owner = mark;
    if (mark || ++depth === MAX_HISTORY) break;
  }
  git.marks.set(key, { owner });
  return owner;
}

function commit(git: Git, file: File, verb: string, change: Omit<Commit, 'message'>): Promise<void> {
  const place = placeOf(file);
  const message = withMark(`${verb} ${place.path}`, file.owner);
  return git.commits.run(place.repository.toLowerCase(), () => git.commit(place, { ...change, message }));
}

const remove = (git: Git, file: File, previous: GitFile) => commit(git, file, 'Remove', { previous });

export const FILE = defineGitKind({
  kind: 'File',
  plural: 'files',
  description: 'A text file on a branch of a repository.',
  parameters,
  namedBy: 'path',
  locatedBy: ['repository', 'branch'],
  references: { repository: { to: REPOSITORY, value: 'fullName', required: true } },

  async observe(git, file) {
    const place = placeOf(file);
    const found = await git.readFile(place);
    if (!found) return undefined;
    return {
      id: `${place.repository}:${place.branch}:${place.path}`,
      owner: await markOf(git, place, found),
      // An archived repository takes no commit, and has already put the file away with everything else.
      archived: file.deleting && (await git.repositoryAt(...splitFullName(place.repository)))?.archived,
      // The mark is left out of this: only a change of content makes a commit that could carry it.
      upToDate: found.content.equals(Buffer.from(file.spec.content)),
      atProvider: { repository: place.repository, commit: found.lastCommitId },
      found,
    };
  },

  async confirmAbsent(git, { spec }) {
    const [namespace, name] = splitFullName(spec.repository);
    if (!(await git.repositoryAt(namespace, name))) await confirmNoRepository(git, namespace, name);
  },

  create: (git, file) => commit(git, file, 'Add', { content: file.spec.content }),

  async update(git, file, { id, found }) {
    // A host that rewrites content, for line endings or LFS, would otherwise get a commit at every try.
    const attempt = `${id} ${found.lastCommitId} ${sha256(file.spec.content)}`;
    if (git.updates.has(attempt)) {
      throw new UserError('spec.forProvider.content: the host stores it differently; check its line endings');
    }
    await commit(git, file, 'Update', { content: file.spec.content, previous: found });
    git.updates.set(attempt, true);
  },

  delete: (git, file, { found }) => remove(git, file, found),
  // The history keeps the file, so removing it loses nothing.
  archive: (git, file, { found }) => remove(git, file, found),
});
