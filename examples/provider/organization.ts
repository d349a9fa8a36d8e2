import {
  defineProvider,
  encodePath,
  HttpService,
  httpConfig,
  httpServerOf,
  markIn,
  startProvider,
  withMark,
  z,
} from 'leafward/provider';

const defineKind = defineProvider({
  group: 'gitea.example.org',
  config: httpConfig,
  serverOf: httpServerOf,
  connect: (config, token) =>
    new HttpService('Gitea', config, '/api/v1', async () => ({ authorization: `Bearer ${await token()}` })),
});

const organization = z.object({ id: z.int(), description: z.string() });
const urlOf = (name: string) => `/orgs/${encodePath(name)}`;

const ORGANIZATION = defineKind({
  kind: 'Organization',
  plural: 'organizations',
  description: 'A public organization on Gitea.',
  parameters: z.object({
    name: z
      .string()
      .regex(/^[\w.-]+$/)
      .optional(),
    description: z.string().default(''),
  }),
  namedBy: 'name',

  async observe(gitea, { name, spec, owner }) {
    const reply = await gitea.call('GET', urlOf(name), { accept: [404] });
    if (reply.status === 404) return undefined;
    const { id, description } = reply.as(organization);
    return {
      id: String(id),
      owner: markIn(description),
      upToDate: description === withMark(spec.description, owner),
      atProvider: { id },
    };
  },

  async create(gitea, { name, spec, owner }) {
    const body = { username: name, description: withMark(spec.description, owner) };
    await gitea.call('POST', '/orgs', { body });
  },

  async update(gitea, { name, spec, owner }) {
    await gitea.call('PATCH', urlOf(name), { body: { description: withMark(spec.description, owner) } });
  },

  async delete(gitea, { name }) {
    await gitea.call('DELETE', urlOf(name));
  },
});

await startProvider([ORGANIZATION]);
