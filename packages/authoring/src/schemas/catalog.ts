import { scopeProblem } from '@leafward/composition';
import { groupOf, type JsonObject, type Kind, type Manifest, once } from '@leafward/model';
import { didYouMean } from '@leafward/model/api';
import { checkObject } from './check-object.ts';
import type { KindSchema } from './kinds.ts';
import type { Violation } from './violation.ts';

export type SchemaSource = Readonly<{
  /** For messages: `Kubernetes 1.34`. */
  name: string;
  kindsOf(group: string): Promise<readonly KindSchema[]>;
  /** Whether a kind of this group that the source lacks cannot exist. By default, it can. */
  owns?(group: string, kinds: readonly KindSchema[]): boolean;
}>;

/** Neither is set for a kind that no source knows. */
export type Lookup = Readonly<{ schema?: JsonObject; namespaced?: boolean; refusal?: Violation }>;

const refusal = (field: string, cause: string): Lookup => ({
  refusal: { path: [field], type: 'invalid', cause },
});

/** Finds the schema of a kind in the first source that has the kind. */
export class SchemaCatalog {
  readonly #lookups = new Map<string, Promise<Lookup>>();

  constructor(private readonly sources: readonly SchemaSource[]) {}

  find({ apiVersion, kind }: Kind): Promise<Lookup> {
    return once(this.#lookups, `${apiVersion} ${kind}`, () => this.#search({ apiVersion, kind }));
  }

  /** Undefined if the object's kind has no schema. */
  async check(object: Manifest): Promise<Violation[] | undefined> {
    const { schema, refusal } = await this.find(object);
    return schema ? checkObject(object, schema) : refusal && [refusal];
  }

  /** Why the controller would refuse to make this object for this composite. */
  async scopeProblem(composite: Manifest, object: Manifest): Promise<string | undefined> {
    const { namespaced } = await this.find(object);
    return namespaced === false ? scopeProblem(composite, object, { namespaced }) : undefined;
  }

  async #search(wanted: Kind): Promise<Lookup> {
    const group = groupOf(wanted);
    let unknownKind: Lookup | undefined;
    for (const source of this.sources) {
      const kinds = await source.kindsOf(group);
      const versions = kinds.filter(({ kind }) => kind === wanted.kind);
      const found = versions.find(({ apiVersion }) => apiVersion === wanted.apiVersion);
      if (found) return { schema: found.schema(), namespaced: found.namespaced };
      if (versions.length > 0) {
        const served = versions.map(({ apiVersion }) => apiVersion).join(', ');
        return refusal(
          'apiVersion',
          `${source.name} has no ${wanted.kind} in ${wanted.apiVersion}, but in ${served}`,
        );
      }
      if (!source.owns?.(group, kinds)) continue;
      const hint = didYouMean(
        wanted.kind,
        kinds.map(({ kind }) => kind),
      );
      unknownKind ??= refusal('kind', `${source.name} has no ${wanted.kind} in ${wanted.apiVersion}${hint}`);
    }
    return unknownKind ?? {};
  }
}

/** One line that names the kinds which had no schema, if there were any. */
export function uncheckedNote(objects: readonly Kind[]): string[] {
  const kinds = [...new Set(objects.map(({ apiVersion, kind }) => `${kind} (${apiVersion})`))].sort();
  const advice = 'give their CRDs or packages with --schemas, or use --cluster';
  return kinds.length > 0 ? [`not checked, for lack of a schema: ${kinds.join(', ')}; ${advice}`] : [];
}
