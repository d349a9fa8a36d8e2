import { UserError } from '@leafward/model';
import * as z from 'zod';
import { parseMark } from '../../api/ownership.ts';
import type { Resource } from '../../provider.ts';
import { checkPath } from '../../support/http.ts';
import { markIn, withMark } from '../../support/mark.ts';
import { confirmNoRepository, type Settings, sameName } from './host.ts';
import { defineGitKind, type Git } from './session.ts';

const parameters = z.object({
  owner: z.string().min(1).describe("The organization or group (with subgroups: a/b), or the token's user."),
  name: z.string().min(1).optional().describe('Default: the external name.'),
  description: z.string().max(1000).optional(),
  visibility: z.enum(['private', 'public']).default('private'),
  initializeWithReadme: z.boolean().optional().describe('Starts the repository with a commit.'),
});
type Wanted = Resource<z.output<typeof parameters>>;

const settingsOf = ({ name, spec, owner }: Wanted): Settings => ({
  name,
  description: withMark(spec.description ?? '', owner),
  visibility: spec.visibility,
});

/** By ID first, which finds a renamed repository and is not fooled by one that has taken its name. */
async function find(git: Git, { id, name, spec, owner }: Wanted) {
  const known = id ? await git.repositoryById(id) : undefined;
  if (known) {
    const inPlace = sameName(known.namespace, spec.owner);
    const marked = parseMark(markIn(known.description) ?? '').name === parseMark(owner).name;
    if (inPlace && (marked || sameName(known.name, name))) return known;
    if (marked) {
      throw new UserError(
        `${spec.owner}/${name} was moved to ${known.namespace}/${known.name}; move it back`,
      );
    }
  }
  // On GitLab the name would reach into a subgroup.
  if (name.includes('/')) throw new UserError(`the name ${JSON.stringify(name)} has a slash`);
  checkPath(`${spec.owner}/${name}`);
  return git.repositoryAt(spec.owner, name);
}

export const REPOSITORY = defineGitKind({
  kind: 'Repository',
  plural: 'repositories',
  description: 'A repository on GitLab or Gitea.',
  parameters,
  namedBy: 'name',
  locatedBy: ['owner'],

  async observe(git, wanted) {
    const found = await find(git, wanted);
    if (!found && !wanted.deleting) await git.checkNamespace(wanted.spec.owner);
    if (!found || (found.trashed && wanted.deleting)) return undefined;
    const { name, description, visibility } = settingsOf(wanted);
    const { webUrl, httpUrl, sshUrl } = found;
    return {
      id: found.id,
      owner: markIn(found.description),
      archived: found.archived || found.trashed,
      upToDate: found.name === name && found.description === description && found.visibility === visibility,
      atProvider: { fullName: `${wanted.spec.owner}/${name}`, webUrl, httpUrl, sshUrl },
      connection: { httpUrl, sshUrl },
      found,
    };
  },

  confirmAbsent: (git, { spec, name }) => confirmNoRepository(git, spec.owner, name),
  create: (git, wanted) =>
    git.create(wanted.spec.owner, settingsOf(wanted), !!wanted.spec.initializeWithReadme),
  update: (git, wanted, { found }) => git.edit(found, settingsOf(wanted)),
  delete: (git, _, { found }) => git.delete(found),
  archive: (git, _, { found }) => git.archive(found),
  unarchive: (git, _, { found }) => git.unarchive(found),
});
