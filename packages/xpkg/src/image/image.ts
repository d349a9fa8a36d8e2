// Manifests and indexes, as the OCI image specification describes them.
import { digString } from '@leafward/model';
import * as z from 'zod';
import { notAPackage, tooLarge } from '../errors.ts';
import { isDigest } from '../reference.ts';
import {
  type Blob,
  type Chunks,
  collect,
  type Descriptor,
  digestMismatch,
  digestOf,
  verified,
} from './blob.ts';
import { MAX_DOCUMENT_BYTES, MAX_IMAGE_BYTES } from './limits.ts';

export const MEDIA_TYPES = {
  index: 'application/vnd.oci.image.index.v1+json',
  manifest: 'application/vnd.oci.image.manifest.v1+json',
  config: 'application/vnd.oci.image.config.v1+json',
  layer: 'application/vnd.oci.image.layer.v1.tar',
} as const;

/** The annotation that says what a layer is to Crossplane. */
export const LAYER_ROLE = 'io.crossplane.xpkg';

/** One platform's image. Its layers are in order, the lowest first. */
export type Image = Readonly<{ config: Blob; layers: readonly Blob[] }>;

/** Where the parts of an image lie. What it gives is checked here. */
export type Store = Readonly<{
  manifest(digest: string): Promise<Uint8Array>;
  blob(digest: string): Chunks;
}>;

const MAX_INDEX_DEPTH = 4;

const descriptor = z.object({
  // A digest becomes part of a path or a URL.
  digest: z.string().refine(isDigest, 'it is no valid sha256 digest'),
  mediaType: z.string(),
  size: z.int().nonnegative(),
  annotations: z.record(z.string(), z.string()).optional(),
});
const platform = z.object({ os: z.string(), architecture: z.string() });
const indexSchema = z.object({ manifests: z.array(descriptor.extend({ platform: platform.nullish() })) });
const manifestSchema = z.object({ config: descriptor, layers: z.array(descriptor) });

export function parseJson(bytes: Uint8Array, what: string): unknown {
  try {
    return JSON.parse(Buffer.from(bytes).toString());
  } catch {
    throw notAPackage(`${what} is not JSON`);
  }
}

export function parseAs<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw notAPackage(`${what} is not valid: ${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`);
}

/** The entry for Linux on this architecture, or else the first that is an image: attestations are `unknown`. */
function choose({ manifests }: z.output<typeof indexSchema>, architecture: string): Descriptor {
  const images = manifests.filter((it) => (it.platform?.os ?? 'linux') === 'linux');
  const chosen = images.find((it) => it.platform?.architecture === architecture) ?? images[0];
  if (!chosen) throw notAPackage('the index lists no image for Linux');
  return chosen;
}

/** The image that a manifest describes, or that an index leads to. */
export async function imageOf(top: Uint8Array, store: Store, architecture = 'amd64'): Promise<Image> {
  let document = parseJson(top, 'the manifest');
  for (let depth = 0; depth < MAX_INDEX_DEPTH && 'manifests' in Object(document); depth++) {
    const { digest } = choose(parseAs(indexSchema, document, 'the index'), architecture);
    const bytes = await store.manifest(digest);
    if (digestOf(bytes) !== digest) throw digestMismatch(digest);
    document = parseJson(bytes, 'the manifest');
  }
  const { config, layers } = parseAs(manifestSchema, document, 'the manifest');
  if (sizeOf(layers) > MAX_IMAGE_BYTES) throw tooLarge('the image', MAX_IMAGE_BYTES);
  const blob = (it: Descriptor): Blob => ({ ...it, open: () => verified(store.blob(it.digest), it) });
  return { config: blob(config), layers: layers.map(blob) };
}

export const sizeOf = (blobs: readonly Descriptor[]): number => blobs.reduce((sum, it) => sum + it.size, 0);

export async function configOf({ config }: Image): Promise<unknown> {
  const what = "the image's configuration";
  return parseJson(await collect(config.open(), what, MAX_DOCUMENT_BYTES), what);
}

export const platformOf = (config: unknown) => ({
  os: digString(config, 'os') || 'linux',
  architecture: digString(config, 'architecture') || 'amd64',
  variant: digString(config, 'variant'),
});

/** Docker's media types name the same formats, and a manifest must not mix the two families. */
const ociLayerType = (mediaType: string) =>
  MEDIA_TYPES.layer + (/[+.](gzip|zstd)$/.exec(mediaType)?.[0].replace('.', '+') ?? '');

export function manifestOf({ config, layers }: Image): Buffer {
  const described = ({ digest, size, annotations }: Descriptor, mediaType: string) => ({
    mediaType,
    digest,
    size,
    annotations,
  });
  return Buffer.from(
    JSON.stringify({
      schemaVersion: 2,
      mediaType: MEDIA_TYPES.manifest,
      config: described(config, MEDIA_TYPES.config),
      layers: layers.map((layer) => described(layer, ociLayerType(layer.mediaType))),
    }),
  );
}
