import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

const USER = { id: 7, username: 'leafward' };
const TOKEN = 'glpat-mock-0123456789';
const notFound = (what) => ({ status: 404, body: { message: `404 ${what} Not Found` } });
const bad = (message) => ({ status: 400, body: { message } });

/** GitLab 18's REST API as its documentation describes it: projects, repository files, commits, namespaces. */
export class GitLabMock {
  readonly group = 'git.leafward.dev';
  readonly credential = TOKEN;
  /** By full path. Without `member`, the token sees neither the group nor its projects. */
  readonly groups = new Map([['acme/platform', { id: 42, member: true }]]);
  readonly projects = [];
  readonly calls: { method: string; url: string; status: number; at: number }[] = [];
  throttled = false;
  readonly #formerPaths = new Map();
  readonly #server = createServer(async (request, response) => {
    const { method, url } = request;
    const { status, body, headers } = this.#answer(request, JSON.parse((await text(request)) || '{}'));
    this.calls.push({ method, url, status, at: Date.now() });
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });

  static async start() {
    const mock = new GitLabMock();
    await once(mock.#server.listen(0, '127.0.0.1'), 'listening');
    return mock;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  config() {
    return { type: 'GitLab', address: `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}` };
  }

  rename(project, path) {
    this.#formerPaths.set(`${project.namespace.full_path}/${project.path}`, project);
    project.path = path;
  }

  markForDeletion(project) {
    project.marked_for_deletion_on = '2027-01-01';
    this.rename(project, `${project.path}-deletion_scheduled-${project.id}`);
  }

  /** Undefined content removes the file. */
  commit(project, path, content, message) {
    const id = createHash('sha1').update(`${project.id} ${project.commits.length}`).digest('hex');
    project.commits.unshift({ id, path, message });
    if (content === undefined) project.files.delete(path);
    else project.files.set(path, { content, last_commit_id: id });
  }

  #answer({ method, url, headers }, body) {
    if (this.throttled) return { status: 429, body: 'Retry later\n', headers: { 'retry-after': '1' } };
    if (headers.authorization !== `Bearer ${TOKEN}`)
      return { status: 401, body: { message: '401 Unauthorized' } };
    const { pathname, searchParams } = new URL(url, 'http://mock');
    const [section, id, ...rest] = pathname.split('/').slice(3).map(decodeURIComponent);
    const group = this.groups.get(id);
    if (section === 'user') return { status: 200, body: USER };
    if (section === 'namespaces')
      return group?.member ? { status: 200, body: { id: group.id, full_path: id } } : notFound('Namespace');
    if (section === 'groups')
      return group?.member ? { status: 200, body: { access_level: 50 } } : notFound('Group');
    if (id === undefined) return this.#create(body);

    const current = this.projects.find((it) =>
      [String(it.id), `${it.namespace.full_path}/${it.path}`].includes(id),
    );
    const project = current ?? this.#formerPaths.get(id);
    if (!project || !this.groups.get(project.namespace.full_path).member) return notFound('Project');
    if (!current && method !== 'GET')
      return { status: 405, body: { message: 'Non GET methods are not allowed for moved projects' } };
    if (!current) {
      const location = `${this.config().address}/api/v4/projects/${[project.id, ...rest.map(encodeURIComponent)].join('/')}`;
      return {
        status: 301,
        body: `This resource has been moved permanently to ${location}`,
        headers: { location },
      };
    }
    if (rest[1] === 'files' && rest.length === 3)
      return this.#file(method, project, rest[2], searchParams, body);
    if (rest[1] === 'commits') return this.#commits(project, searchParams);
    return this.#project(`${method} ${rest.join('/')}`.trim(), project, body);
  }

  #create({ path, namespace_id, description, visibility }) {
    const [full_path] = [...this.groups].find(([, { id }]) => id === namespace_id) ?? [];
    if (!full_path) return bad({ namespace: ['is not valid'] });
    if (this.projects.some((it) => it.path === path && it.namespace.full_path === full_path)) {
      return bad({ path: ['has already been taken'] });
    }
    const web_url = `https://gitlab.example.org/${full_path}/${path}`;
    const urls = {
      web_url,
      http_url_to_repo: `${web_url}.git`,
      ssh_url_to_repo: `git@gitlab.example.org:${full_path}/${path}.git`,
    };
    const state = { archived: false, marked_for_deletion_on: null, files: new Map(), commits: [] };
    this.projects.push({
      id: this.projects.length + 100,
      path,
      namespace: { full_path },
      description,
      visibility,
      ...urls,
      ...state,
    });
    return { status: 201, body: this.projects.at(-1) };
  }

  #project(call, project, { path, ...settings }) {
    if (call === 'GET') return { status: 200, body: project };
    if (call === 'PUT') {
      if (path !== project.path) this.rename(project, path);
      return { status: 200, body: Object.assign(project, settings) };
    }
    if (call === 'DELETE') {
      if (project.marked_for_deletion_on) return bad('Project has been already marked for deletion');
      this.markForDeletion(project);
      return { status: 202, body: { message: '202 Accepted' } };
    }
    if (call === 'POST restore') {
      if (!project.marked_for_deletion_on) return bad('Project has not been marked for deletion');
      project.marked_for_deletion_on = null;
      this.rename(project, project.path.replace(/-deletion_scheduled-\d+$/, ''));
    } else if (!/^POST (un)?archive$/.test(call)) {
      return { status: 404, body: { error: '404 Not Found' } };
    }
    project.archived = call === 'POST archive';
    return { status: 201, body: project };
  }

  #file(method, project, path, query, { branch, commit_message, content, encoding, last_commit_id }) {
    const file = project.files.get(path);
    if (method === 'GET') {
      if (query.get('ref') !== 'main' || project.commits.length === 0) return notFound('Commit');
      if (!file) return notFound('File');
      return {
        status: 200,
        body: { ...file, blob_id: 'b10b', content: Buffer.from(file.content).toString('base64') },
      };
    }
    if (project.archived) return { status: 403, body: { message: '403 Forbidden' } };
    if (branch !== 'main' || !commit_message)
      return bad('You can only create or edit files when you are on a branch');
    if ((method === 'POST') === !!file)
      return bad(`A file with this name ${file ? 'already exists' : "doesn't exist"}`);
    if (last_commit_id && last_commit_id !== file.last_commit_id)
      return bad('The file has changed since you started editing it');
    const decoded = method === 'DELETE' ? undefined : Buffer.from(content, encoding).toString();
    // As with core.autocrlf on. A commit that changes nothing is not in the file's history.
    const stored = decoded?.replaceAll('\r\n', '\n');
    if (stored !== file?.content) this.commit(project, path, stored, commit_message);
    return method === 'DELETE'
      ? { status: 204, body: '' }
      : { status: method === 'POST' ? 201 : 200, body: { file_path: path, branch } };
  }

  #commits(project, query) {
    const [page, size] = [Number(query.get('page') ?? 1), Math.min(Number(query.get('per_page') ?? 20), 100)];
    const all = project.commits.filter(({ path }) => path === query.get('path'));
    const headers = { 'x-next-page': all.length > page * size ? String(page + 1) : '' };
    return { status: 200, body: all.slice((page - 1) * size, page * size), headers };
  }
}
