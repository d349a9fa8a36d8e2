import { digString, groupOf, type JsonObject, type Kind, type Manifest } from '@leafward/model';
import { externalIdsOf } from './names.ts';

/** Narrows the objects that answer to a name down to those that are meant. */
export type Choose = (candidates: readonly Manifest[]) => readonly Manifest[];

/** The candidates with the highest score above zero. */
function best(candidates: readonly Manifest[], score: (candidate: Manifest) => number): Manifest[] {
  const scores = candidates.map(score);
  const top = scores.reduce((a, b) => Math.max(a, b), 0);
  return top > 0 ? candidates.filter((_, i) => scores[i] === top) : [];
}

const ifUnambiguous = (candidates: readonly Manifest[]) => (candidates.length === 1 ? candidates : []);

/** A reference holds no kind, but its field hints at one: `nodeRoleArnRef` at Role, `gatewayId` at NATGateway. */
function hintedBy(field: string, candidates: readonly Manifest[]): Manifest[] {
  const stem = field
    .replace(/Refs?$/, '')
    .replace(/(?<=.)(Id|ID|Arn|ARN|Name|Identifier|SelfLink)?s?$/, '')
    .toLowerCase();
  return best(candidates, (candidate) => {
    const kind = candidate.kind.toLowerCase().replace(/s$/, '');
    if (kind === stem) return Number.MAX_SAFE_INTEGER;
    if (stem.endsWith(kind)) return kind.length;
    return Number(stem.length > 2 && kind.endsWith(stem));
  });
}

const reachable = (holder: Manifest, ref: JsonObject, candidates: readonly Manifest[]) =>
  candidates.filter(
    ({ metadata: { namespace } }) =>
      !namespace || namespace === (digString(ref, 'namespace') ?? holder.metadata.namespace),
  );

/** A provider's kinds live in its ProviderConfig's API group, or in groups beneath that. Zero for another provider's. */
export const configCloseness = (resource: Kind, config: Kind): number =>
  `.${groupOf(resource)}`.endsWith(`.${groupOf(config)}`) ? groupOf(config).length : 0;

export const chooseProviderConfig =
  (holder: Manifest, ref: JsonObject): Choose =>
  (candidates) => {
    const kind = digString(ref, 'kind') ?? 'ProviderConfig';
    const closeness = (config: Manifest) => (config.kind === kind ? configCloseness(holder, config) : 0);
    return ifUnambiguous(best(reachable(holder, ref, candidates), closeness));
  };

/** `resolved` is the value that the provider wrote beside the reference, if any. */
export const chooseReferent =
  (holder: Manifest, field: string, ref: JsonObject, resolved: string | undefined): Choose =>
  (all) => {
    const candidates = reachable(holder, ref, all).filter((candidate) => candidate !== holder);
    const kind = digString(ref, 'kind');
    if (kind) {
      const apiVersion = digString(ref, 'apiVersion');
      const group = apiVersion
        ? groupOf({ apiVersion })
        : (digString(ref, 'apiGroup') ?? digString(ref, 'group'));
      return ifUnambiguous(
        candidates.filter((other) => other.kind === kind && (group ?? groupOf(other)) === groupOf(other)),
      );
    }
    const hinted = hintedBy(field, candidates);
    if (hinted.length === 1) return hinted;
    const likely = hinted.length > 0 ? hinted : candidates;
    return ifUnambiguous(likely.filter((other) => !resolved || externalIdsOf(other).includes(resolved)));
  };

/** A word such as `default` or `postgres` can be one thing's name and another's setting by mere chance. */
const isDistinctive = (field: string, value: string) =>
  /(Id|ID|Arn|ARN|Link)s?$/.test(field) ||
  (!/^name$|Name$/.test(field) && value.length >= 8 && /[\d:/]/.test(value));

export const chooseByExternalId =
  (field: string, value: string): Choose =>
  (candidates) => {
    const hinted = hintedBy(field, candidates);
    return ifUnambiguous(hinted.length > 0 || !isDistinctive(field, value) ? hinted : candidates);
  };
