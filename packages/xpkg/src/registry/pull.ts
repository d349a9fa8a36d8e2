// The pull side of the OCI distribution API.
import { digArray } from '@leafward/model';
import { PackageError } from '../errors.ts';
import { type Chunks, digestMismatch, digestOf } from '../image/blob.ts';
import { MEDIA_TYPES } from '../image/image.ts';
import { MAX_TAGS } from '../image/limits.ts';
import { isDigest } from '../reference.ts';
import { bodyOf, jsonOf, type Session } from './session.ts';
import { linkedUrl, type Transport, unreachable } from './transport.ts';

const accept = [
  MEDIA_TYPES.index,
  MEDIA_TYPES.manifest,
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(',');
/** ECR refuses a larger page. */
const TAGS_PER_PAGE = 1000;
const MAX_PAGES = 2000;

export async function fetchManifest(session: Session, tagOrDigest: string): Promise<Buffer> {
  const response = await session.expect(`manifests/${tagOrDigest}`, { headers: { accept } });
  const bytes = await bodyOf(response, 'the manifest');
  if (isDigest(tagOrDigest) && digestOf(bytes) !== tagOrDigest) throw digestMismatch(tagOrDigest);
  return bytes;
}

/** HEAD first, which does not count against Docker Hub's limit on pulls. */
export async function resolveTag(session: Session, tag: string): Promise<string> {
  const { statusCode, headers, body } = await session.send(`manifests/${tag}`, {
    method: 'HEAD',
    headers: { accept },
  });
  await body.dump();
  const digest = String(headers['docker-content-digest']);
  return statusCode === 200 && isDigest(digest) ? digest : digestOf(await fetchManifest(session, tag));
}

export async function listTags(session: Session): Promise<string[]> {
  const tags = new Set<string>();
  let page: string | URL | undefined = `tags/list?n=${TAGS_PER_PAGE}`;
  for (let pages = 0; page; pages++) {
    if (tags.size > MAX_TAGS || pages === MAX_PAGES)
      throw new PackageError(
        'TooLarge',
        `the list of tags has more than ${MAX_TAGS} tags or ${MAX_PAGES} pages`,
      );
    const response = await session.expect(page);
    const list = await jsonOf(response, 'a page of tags');
    if (!list) throw new PackageError('Refused', 'the list of tags is not JSON');
    for (const tag of digArray(list, 'tags')) if (typeof tag === 'string') tags.add(tag);
    const next = /<([^>]*)>[^,<]*\brel="?next/.exec(String(response.headers.link))?.[1];
    page = next ? linkedUrl(next, response.url) : undefined;
  }
  return [...tags];
}

/** A download that is cut goes on from where it was. */
export async function* fetchBlob(session: Session, transport: Transport, digest: string): Chunks {
  let received = 0;
  for (const delayMs of [...transport.retryDelaysMs, undefined]) {
    const headers = { range: received > 0 ? `bytes=${received}-` : undefined };
    const { statusCode, body, url } = await session.expect(`blobs/${digest}`, { headers });
    let position = statusCode === 206 ? received : 0;
    try {
      for await (const chunk of body as Chunks) {
        const fresh = chunk.subarray(Math.max(0, received - position));
        position += chunk.length;
        received += fresh.length;
        yield fresh;
      }
      return;
    } catch (error) {
      if (delayMs === undefined) throw unreachable(url, error);
      await transport.pause(delayMs);
    }
  }
}
