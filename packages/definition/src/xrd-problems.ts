import type { Manifest } from '@leafward/model';
import type { XrdSpec } from '@leafward/model/api';

/** The admission policy for an XRD's claims has the XRD's name after `leafward-orphan.`. */
const MAX_NAME = 253 - 16;

/** What keeps an XRD from becoming CRDs, as "field: cause". The API server judges the schemas. */
export function xrdProblems(xrd: Manifest, { group, names, claimNames, versions }: XrdSpec): string[] {
  const problems: string[] = [];
  const name = `${names.plural}.${group}`;
  if (xrd.metadata.name !== name) problems.push(`metadata.name: must be "${name}", the plural and the group`);
  if (claimNames && name.length > MAX_NAME) {
    problems.push(`metadata.name: must have at most ${MAX_NAME} characters if the XRD offers claims`);
  }
  for (const field of ['kind', 'plural', 'singular', 'listKind'] as const) {
    if (names[field] && names[field] === claimNames?.[field]) {
      problems.push(`spec.claimNames.${field}: must differ from spec.names.${field}`);
    }
  }
  const referenceable = versions.filter((version) => version.referenceable).length;
  if (referenceable !== 1) {
    problems.push(`spec.versions: exactly one version must be referenceable, but ${referenceable} are`);
  }
  for (const [index, version] of versions.entries()) {
    const field = `spec.versions[${index}]`;
    if (version.referenceable && !version.served) {
      problems.push(`${field}.served: the referenceable version must be served`);
    }
    if (!version.schema?.openAPIV3Schema) problems.push(`${field}.schema.openAPIV3Schema: is required`);
  }
  return problems;
}
