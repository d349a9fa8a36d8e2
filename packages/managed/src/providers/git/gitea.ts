import { pathSegment } from '@leafward/core';
import { UserError } from '@leafward/model';
import * as z from 'zod';
import { encodePath, type HttpService } from '../../support/http.ts';
import { type FilePlace, type GitHost, type Repository, sameName, splitFullName } from './host.ts';

const PAGE_SIZE = '50';

const repository = z
  .object({
    id: z.int(),
    name: z.string(),
    owner: z.object({ login: z.string() }),
    description: z.string(),
    private: z.boolean(),
    archived: z.boolean(),
    html_url: z.string(),
    clone_url: z.string(),
    ssh_url: z.string(),
  })
  .transform(
    (found): Repository => ({
      id: String(found.id),
      name: found.name,
      namespace: found.owner.login,
      description: found.description,
      visibility: found.private ? 'private' : 'public',
      archived: found.archived,
      trashed: false,
      webUrl: found.html_url,
      httpUrl: found.clone_url,
      sshUrl: found.ssh_url,
    }),
  );
const file = z.object({ sha: z.string(), last_commit_sha: z.string(), content: z.string().nullish() });
const commits = z.array(z.object({ commit: z.object({ message: z.string() }) }));
const user = z.object({ login: z.string(), is_admin: z.boolean() });

const urlOf = (namespace: string, name: string) => `/repos/${pathSegment(namespace)}/${pathSegment(name)}`;
const repositoryUrl = ({ repository }: FilePlace) => urlOf(...splitFullName(repository));
const fileUrl = (place: FilePlace) => `${repositoryUrl(place)}/contents/${encodePath(place.path)}`;

export function gitea(http: HttpService): GitHost {
  const find = async (path: string) => {
    const reply = await http.call('GET', path, { accept: [301, 404] });
    return reply.status === 200 ? reply.as(repository) : undefined;
  };
  const patch = async ({ namespace, name }: Repository, body: unknown) => {
    await http.call('PATCH', urlOf(namespace, name), { body });
  };
  const me = async () => (await http.call('GET', '/user')).as(user);
  const kinds = new Map<string, 'organization' | 'user'>();
  const kindOf = async (namespace: string) => {
    const known = kinds.get(namespace);
    if (known) return known;
    const { status } = await http.call('GET', `/orgs/${pathSegment(namespace)}`, { accept: [404] });
    if (status === 404 && !sameName((await me()).login, namespace)) {
      throw new UserError(
        `${namespace} is neither an organization that the token can see nor the token's user`,
      );
    }
    const kind = status === 404 ? 'user' : 'organization';
    kinds.set(namespace, kind);
    return kind;
  };

  return {
    close: () => http.close(),
    repositoryById: (id) => find(`/repositories/${pathSegment(id)}`),
    repositoryAt: (namespace, name) => find(urlOf(namespace, name)),
    checkNamespace: async (namespace) => void (await kindOf(namespace)),

    async seesAllOf(namespace) {
      const { login, is_admin } = await me();
      if (is_admin || sameName(login, namespace)) return true;
      const path = `/users/${pathSegment(login)}/orgs/${pathSegment(namespace)}/permissions`;
      const reply = await http.call('GET', path, { accept: [403, 404] });
      return reply.status === 200 && reply.as(z.object({ is_owner: z.boolean() })).is_owner;
    },

    async create(namespace, { name, description, visibility }, withReadme) {
      const path =
        (await kindOf(namespace)) === 'user' ? '/user/repos' : `/orgs/${pathSegment(namespace)}/repos`;
      const body = { name, description, private: visibility === 'private', auto_init: withReadme };
      await http.call('POST', path, { body });
    },

    edit: (found, { name, description, visibility }) =>
      patch(found, { name, description, private: visibility === 'private' }),
    archive: (found) => patch(found, { archived: true }),
    unarchive: (found) => patch(found, { archived: false }),
    delete: async ({ namespace, name }) => void (await http.call('DELETE', urlOf(namespace, name))),

    async readFile(place) {
      const reply = await http.call('GET', fileUrl(place), { query: { ref: place.branch }, accept: [404] });
      if (reply.status === 404) return undefined;
      if (Array.isArray(reply.body)) {
        // An empty repository lists nothing, whatever the path. Git has no empty directories.
        if (reply.body.length === 0) return undefined;
        throw new UserError(`${place.path} is a directory`);
      }
      const { sha, last_commit_sha, content } = reply.as(file);
      return { content: Buffer.from(content ?? '', 'base64'), blobId: sha, lastCommitId: last_commit_sha };
    },

    async *history(place) {
      const filter = {
        sha: place.branch,
        path: place.path,
        stat: 'false',
        verification: 'false',
        files: 'false',
      };
      for (let page = 1, more = true; more; page++) {
        const query = { ...filter, limit: PAGE_SIZE, page: String(page) };
        const reply = await http.call('GET', `${repositoryUrl(place)}/commits`, { query });
        for (const { commit } of reply.as(commits)) yield commit.message;
        more = reply.header('x-hasmore') === 'true';
      }
    },

    async commit(place, { message, content, previous }) {
      const method = content === undefined ? 'DELETE' : previous ? 'PUT' : 'POST';
      const encoded = content === undefined ? undefined : Buffer.from(content).toString('base64');
      const body = { branch: place.branch, message, content: encoded, sha: previous?.blobId };
      await http.call(method, fileUrl(place), { body });
    },
  };
}
