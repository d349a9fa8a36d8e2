import { digRecord, digString } from './json.ts';
import { type Manifest, type ObjectRef, SECRET, sameKind } from './object.ts';

export type ConnectionDetails = Readonly<Record<string, Uint8Array>>;

export const CONNECTION_SECRET_TYPE = 'connection.crossplane.io/v1alpha1';

/** The Secret that `spec.writeConnectionSecretToRef` names. A namespaced object stays in its namespace. */
export function connectionSecretOf(object: Manifest): ObjectRef | undefined {
  const target = digRecord(object, 'spec', 'writeConnectionSecretToRef');
  const name = digString(target, 'name');
  const namespace = object.metadata.namespace ?? digString(target, 'namespace');
  return name && namespace ? { ...SECRET, name, namespace } : undefined;
}

export const decodeSecret = (secret: Manifest | undefined): Record<string, Buffer> =>
  Object.fromEntries(
    Object.entries(digRecord(secret, 'data') ?? {}).map(([key, text]) => [
      key,
      Buffer.from(String(text), 'base64'),
    ]),
  );

/** None for any other kind, whatever it has under `data`. */
export const secretValuesOf = (object: Manifest): ConnectionDetails =>
  sameKind(object, SECRET) ? decodeSecret(object) : {};

export const encodeSecret = (details: ConnectionDetails): Record<string, string> =>
  Object.fromEntries(
    Object.entries(details).map(([key, bytes]) => [key, Buffer.from(bytes).toString('base64')]),
  );

/** Shorter values, such as ports, would blank out ordinary words and numbers. */
const MIN_CONCEALED_LENGTH = 4;

/** As a message may quote the value: without its last line break, or escaped by Go's `%q` or its JSON. */
function spellingsOf(value: string): string[] {
  const escaped = JSON.stringify(value.trim()).slice(1, -1);
  const htmlSafe = escaped.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
  return [value, value.trim(), escaped, htmlSafe];
}

/** The message without these values. Longer ones go first, since one may contain another. */
export const redact = (message: string, values: Iterable<string>): string =>
  [...new Set([...values].flatMap(spellingsOf))]
    .filter((value) => value.length >= MIN_CONCEALED_LENGTH)
    .sort((a, b) => b.length - a.length)
    .reduce((text, value) => text.replaceAll(value, '[redacted]'), message);
