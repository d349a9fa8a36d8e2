// The push side of the OCI distribution API.
import pMap from 'p-map';
import { notAPackage } from '../errors.ts';
import { type Blob, digestOf } from '../image/blob.ts';
import { configOf, type Image, MEDIA_TYPES, manifestOf, platformOf } from '../image/image.ts';
import type { Session } from './session.ts';
import { linkedUrl } from './transport.ts';

const UPLOADS_AT_ONCE = 3;

async function pushBlob(session: Session, { digest, size, open }: Blob): Promise<void> {
  const present = await session.send(`blobs/${digest}`, { method: 'HEAD' });
  await present.body.dump();
  if (present.statusCode === 200) return;
  const started = await session.expect('blobs/uploads/', { method: 'POST' });
  await started.body.dump();
  const url = linkedUrl(String(started.headers.location), started.url);
  url.searchParams.set('digest', digest);
  const headers = { 'content-type': 'application/octet-stream', 'content-length': String(size) };
  await (await session.expect(url, { method: 'PUT', headers, body: open })).body.dump();
}

async function pushManifest(session: Session, mediaType: string, body: Buffer, tag?: string) {
  const digest = digestOf(body);
  const request = { method: 'PUT', headers: { 'content-type': mediaType }, body } as const;
  await (await session.expect(`manifests/${tag ?? digest}`, request)).body.dump();
  return { mediaType, digest, size: body.length };
}

async function pushImage(session: Session, image: Image, tag?: string) {
  await pushBlob(session, image.config);
  await pMap(image.layers, (layer) => pushBlob(session, layer), { concurrency: UPLOADS_AT_ONCE });
  return pushManifest(session, MEDIA_TYPES.manifest, manifestOf(image), tag);
}

/** Several images, one for each platform, go under an index. Gives the digest of what the tag then names. */
export async function pushImages(session: Session, images: readonly Image[], tag: string): Promise<string> {
  const [only, ...others] = images;
  if (only && others.length === 0) return (await pushImage(session, only, tag)).digest;
  const platforms = await Promise.all(images.map(async (image) => platformOf(await configOf(image))));
  const names = platforms.map((platform) => Object.values(platform).filter(Boolean).join('/'));
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated)
    throw notAPackage(`two of the images are for ${repeated}, and only one of them could ever be pulled`);
  const manifests = [];
  for (const [index, image] of images.entries())
    manifests.push({ ...(await pushImage(session, image)), platform: platforms[index] });
  const index = Buffer.from(JSON.stringify({ schemaVersion: 2, mediaType: MEDIA_TYPES.index, manifests }));
  return (await pushManifest(session, MEDIA_TYPES.index, index, tag)).digest;
}
