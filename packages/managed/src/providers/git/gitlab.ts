import { pathSegment } from '@leafward/core';
import { UserError } from '@leafward/model';
import * as z from 'zod';
import type { HttpService } from '../../support/http.ts';
import { type FilePlace, type GitHost, type Repository, sameName } from './host.ts';

const PAGE_SIZE = '100';
/** From this role up, a member of a group sees its private projects and their files. */
const REPORTER = 20;

const project = z
  .object({
    id: z.int(),
    path: z.string(),
    namespace: z.object({ full_path: z.string() }),
    description: z.string().nullable(),
    visibility: z.string(),
    archived: z.boolean(),
    marked_for_deletion_on: z.string().nullish(),
    web_url: z.string(),
    http_url_to_repo: z.string(),
    ssh_url_to_repo: z.string(),
  })
  .transform(
    (found): Repository => ({
      id: String(found.id),
      name: found.path,
      namespace: found.namespace.full_path,
      description: found.description ?? '',
      visibility: found.visibility,
      archived: found.archived,
      trashed: !!found.marked_for_deletion_on,
      webUrl: found.web_url,
      httpUrl: found.http_url_to_repo,
      sshUrl: found.ssh_url_to_repo,
    }),
  );
const file = z.object({ content: z.string(), blob_id: z.string(), last_commit_id: z.string() });
const commits = z.array(z.object({ message: z.string() }));
const user = z.object({ id: z.int(), username: z.string(), is_admin: z.boolean().optional() });
const namespaceReply = z.object({ id: z.int(), full_path: z.string() });

const projectUrl = (idOrPath: string) => `/projects/${pathSegment(idOrPath)}`;
const fileUrl = ({ repository, path }: FilePlace) =>
  `${projectUrl(repository)}/repository/files/${pathSegment(path)}`;

export function gitlab(http: HttpService): GitHost {
  const find = async (idOrPath: string) => {
    const reply = await http.call('GET', projectUrl(idOrPath), { accept: [301, 404] });
    return reply.status === 200 ? reply.as(project) : undefined;
  };
  const act = async ({ id }: Repository, action: string) => {
    await http.call('POST', `${projectUrl(id)}/${action}`);
  };
  const namespaceId = async (namespace: string) => {
    const reply = await http.call('GET', `/namespaces/${pathSegment(namespace)}`, { accept: [404] });
    const found = reply.status === 200 ? reply.as(namespaceReply) : undefined;
    // A name made of digits is taken for an ID.
    if (found && sameName(found.full_path, namespace)) return found.id;
    throw new UserError(`${namespace} is not a group or user that the token can see`);
  };

  return {
    close: () => http.close(),
    repositoryById: find,

    async repositoryAt(namespace, name) {
      const found = await find(`${namespace}/${name}`);
      return found && sameName(found.name, name) ? found : undefined;
    },

    checkNamespace: async (namespace) => void (await namespaceId(namespace)),

    async seesAllOf(namespace) {
      const { id, username, is_admin } = (await http.call('GET', '/user')).as(user);
      if (is_admin || sameName(username, namespace)) return true;
      const path = `/groups/${pathSegment(namespace)}/members/all/${id}`;
      const reply = await http.call('GET', path, { accept: [404] });
      return reply.status === 200 && reply.as(z.object({ access_level: z.int() })).access_level >= REPORTER;
    },

    async create(namespace, { name, description, visibility }, withReadme) {
      const body = { path: name, description, visibility, initialize_with_readme: withReadme };
      await http.call('POST', '/projects', { body: { ...body, namespace_id: await namespaceId(namespace) } });
    },

    async edit({ id }, { name, description, visibility }) {
      await http.call('PUT', projectUrl(id), { body: { path: name, description, visibility } });
    },
    archive: (found) => act(found, 'archive'),
    unarchive: (found) => act(found, found.trashed ? 'restore' : 'unarchive'),
    delete: async ({ id }) => void (await http.call('DELETE', projectUrl(id))),

    async readFile(place) {
      const reply = await http.call('GET', fileUrl(place), {
        query: { ref: place.branch },
        accept: [301, 404],
      });
      if (reply.status === 404) return undefined;
      if (reply.status === 301) {
        // Deleting a project renames it, so its old path redirects just as that of a living one does.
        const id = reply.header('location')?.match(/\/projects\/(\d+)/)?.[1];
        if (id && (await find(id))?.trashed) return undefined;
        throw reply.failure();
      }
      const { content, blob_id, last_commit_id } = reply.as(file);
      return { content: Buffer.from(content, 'base64'), blobId: blob_id, lastCommitId: last_commit_id };
    },

    async *history({ repository, branch, path }) {
      for (let page: string | undefined = '1'; page; ) {
        const query: Record<string, string> = { ref_name: branch, path, per_page: PAGE_SIZE, page };
        const reply = await http.call('GET', `${projectUrl(repository)}/repository/commits`, { query });
        for (const { message } of reply.as(commits)) yield message;
        page = reply.header('x-next-page');
      }
    },

    async commit(place, { message, content, previous }) {
      const method = content === undefined ? 'DELETE' : previous ? 'PUT' : 'POST';
      const change = {
        branch: place.branch,
        commit_message: message,
        last_commit_id: previous?.lastCommitId,
      };
      const encoded =
        content === undefined ? {} : { encoding: 'base64', content: Buffer.from(content).toString('base64') };
      await http.call(method, fileUrl(place), { body: { ...change, ...encoded } });
    },
  };
}
