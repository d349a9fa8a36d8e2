import { digRecord, filterEntries, type JsonObject } from '@leafward/model';
import { stringMap } from '@leafward/model/api';
import * as z from 'zod';
import { secretRef } from '../../api/scope.ts';
import type { Resource } from '../../provider.ts';
import { encodePath } from '../../support/http.ts';
import { formatRanges, inRanges } from './ranges.ts';
import { defineVaultKind, type Vault } from './session.ts';

const OWNER = 'leafward.dev/owner';
/** The versions that Archive deleted. Those that someone had deleted before stay so after a restore. */
const ARCHIVED = 'leafward.dev/archived-versions';

const parameters = z.object({
  mount: z.string().min(1).default('secret').describe('Where the KV version 2 engine is mounted.'),
  path: z.string().min(1).optional().describe('The path within the mount. Default: the external name.'),
  generate: z
    .array(z.string().regex(/^[-._a-zA-Z0-9]+$/))
    .optional()
    .describe('Keys that get a random value if they have none.'),
  dataSecretRef: secretRef.optional().describe('A Secret whose keys and values are copied.'),
});
type KvSecret = Resource<z.output<typeof parameters>>;

const metadataReply = z.object({
  data: z.object({
    created_time: z.string(),
    current_version: z.int(),
    custom_metadata: stringMap.nullish(),
    versions: z.record(z.string(), z.object({ deletion_time: z.string(), destroyed: z.boolean() })).nullish(),
  }),
});

const urlOf = (section: string, { spec, name }: KvSecret) =>
  `/${encodePath(spec.mount)}/${section}/${encodePath(name)}`;

async function readMetadata(vault: Vault, secret: KvSecret) {
  const reply = await vault.call('GET', urlOf('metadata', secret), { accept: [404] });
  if (reply.status === 404) return undefined;
  const { created_time, current_version, custom_metadata, versions } = reply.as(metadataReply).data;
  // With `delete_version_after`, a live version has a deletion time too. Vault's own clock tells which is which.
  const now = Date.parse(reply.header('date') ?? '') + 1000 || Date.now();
  const all = Object.entries(versions ?? {}).map(([number, { deletion_time, destroyed }]) => ({
    number: Number(number),
    live: !destroyed && !(Date.parse(deletion_time) <= now),
  }));
  return {
    id: created_time,
    version: current_version,
    custom: custom_metadata ?? {},
    versions: all.map(({ number }) => number),
    live: all.filter(({ live }) => live).map(({ number }) => number),
  };
}

async function readData(vault: Vault, secret: KvSecret): Promise<JsonObject> {
  const { body } = await vault.call('GET', urlOf('data', secret), { accept: [404] });
  return digRecord(body, 'data', 'data') ?? {};
}

/** The keys that Leafward looks after, with the values that they should have. */
async function wantedData(secret: KvSecret, current: JsonObject): Promise<JsonObject> {
  const { generate = [], dataSecretRef } = secret.spec;
  const generated = generate.map((key) => [
    key,
    Object.hasOwn(current, key) ? current[key] : secret.generate(key),
  ]);
  return { ...Object.fromEntries(generated), ...(dataSecretRef && (await secret.readSecret(dataSecretRef))) };
}

const writeMetadata = (vault: Vault, secret: KvSecret, custom: Record<string, string>) =>
  vault.call('POST', urlOf('metadata', secret), { body: { custom_metadata: custom } });

const writeData = (vault: Vault, secret: KvSecret, data: JsonObject, cas: number) =>
  vault.call('POST', urlOf('data', secret), { body: { data, options: { cas } } });

export const KV_SECRET = defineVaultKind({
  kind: 'KVSecret',
  plural: 'kvsecrets',
  description: "A secret in Vault's KV version 2 engine. Keys that others add to it are kept.",
  parameters,
  namedBy: 'path',
  locatedBy: ['mount'],

  async observe(vault, secret) {
    await vault.checkMount(secret.spec.mount);
    const metadata = await readMetadata(vault, secret);
    if (!metadata) return undefined;
    const { id, custom, version, live } = metadata;
    const owner = custom[OWNER];
    const current = !secret.deleting && live.includes(version) ? await readData(vault, secret) : {};
    const wanted = secret.deleting ? {} : await wantedData(secret, current);
    const present = filterEntries(current, (key) => Object.hasOwn(wanted, key));
    const dataIsCurrent = Object.keys(wanted).every((key) => present[key] === wanted[key]);
    return {
      id,
      owner,
      // An archive that was cut short is finished by a delete, and undone by a live object.
      archived: ARCHIVED in custom && (!secret.deleting || live.length === 0),
      upToDate: dataIsCurrent && owner === secret.owner,
      atProvider: { mount: secret.spec.mount, path: secret.name, version },
      connection: Object.fromEntries(
        Object.entries(present).map(([key, value]) => [
          key,
          typeof value === 'string' ? value : JSON.stringify(value),
        ]),
      ),
      metadata,
      nextData: dataIsCurrent ? undefined : { ...current, ...wanted },
    };
  },

  confirmAbsent: (vault, secret) => vault.checkMount(secret.spec.mount, { again: true }),

  async create(vault, secret) {
    const data = await wantedData(secret, {});
    await writeMetadata(vault, secret, { [OWNER]: secret.owner });
    if (Object.keys(data).length > 0) await writeData(vault, secret, data, 0);
  },

  async update(vault, secret, { owner, metadata, nextData }) {
    if (owner !== secret.owner)
      await writeMetadata(vault, secret, { ...metadata.custom, [OWNER]: secret.owner });
    if (nextData) await writeData(vault, secret, nextData, metadata.version);
  },

  async delete(vault, secret) {
    await vault.call('DELETE', urlOf('metadata', secret));
  },

  async archive(vault, secret, { metadata: { custom, versions, live } }) {
    const archived = versions.filter(
      (number) => live.includes(number) || inRanges(custom[ARCHIVED] ?? '', number),
    );
    await writeMetadata(vault, secret, {
      ...custom,
      [OWNER]: secret.owner,
      [ARCHIVED]: formatRanges(archived),
    });
    if (live.length > 0) await vault.call('POST', urlOf('delete', secret), { body: { versions: live } });
  },

  async unarchive(vault, secret, { metadata }) {
    const { [ARCHIVED]: archived = '', ...custom } = metadata.custom;
    const versions = metadata.versions.filter((number) => inRanges(archived, number));
    if (versions.length > 0) await vault.call('POST', urlOf('undelete', secret), { body: { versions } });
    await writeMetadata(vault, secret, { ...custom, [OWNER]: secret.owner });
  },
});
