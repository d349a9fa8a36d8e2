import { type Client, hasCode, isFaultOfKind, UnservedKindError } from '@leafward/core';
import { CRD, groupOf, type Kind, versionOf } from '@leafward/model';
import { API_SERVICE, type UnreadableKind } from '@leafward/teardown';

/** Why a kind that objects refer to is missing from the catalog, if it may have objects all the same. */
export async function explainUnserved(
  client: Client,
  { apiVersion, kind }: Kind,
): Promise<UnreadableKind | 'forbidden' | undefined> {
  const type = { apiVersion, kind };
  try {
    await client.discovery.resolveAnyVersion(type);
    return undefined;
  } catch (error) {
    if (!isFaultOfKind(error)) throw error;
    if (hasCode(error, 403)) return 'forbidden';
    const definition =
      error instanceof UnservedKindError
        ? { ...CRD, name: error.crdName }
        : { ...API_SERVICE, name: `${versionOf(type)}.${groupOf(type)}` };
    return { ...type, message: error.message, namespaced: false, definition };
  }
}
