import { parseFieldPath } from '@leafward/functions';
import type { JsonObject, Manifest } from '@leafward/model';

/** A value for every field of `status.atProvider` that the Compositions read, on whichever kind. */
export function atProviderOf(object: Manifest, id: string, compositions: readonly Manifest[]): JsonObject {
  const arn = `arn:aws:iam::123456789012:${object.kind.toLowerCase()}/${id}`;
  const paths = new Set(JSON.stringify(compositions).match(/(?<="status\.atProvider\.)[\w.[\]]+/g));
  const made = [...paths].map((path) =>
    parseFieldPath(path).reduceRight<unknown>(
      (value, segment) => (typeof segment === 'number' ? [value] : { [segment]: value }),
      /arn$/i.test(path) ? `${arn}/${path}` : `https://${id}.example.org/${path}`,
    ),
  );
  return Object.assign({}, ...made, { id, arn });
}
