import type { JsonObject } from '@leafward/model';
import type { FunctionRequest } from '../built-ins/api.ts';
import { environmentOf } from '../built-ins/environment.ts';
import { objectPrefix, readPath, type Segment, writePath } from '../field-path.ts';
import { LIMITS } from '../limits.ts';
import { copyOf, overlay } from '../values.ts';
import type { Dialect } from './dialect.ts';
import { applyPatch, type Budget, type Patch } from './patch.ts';

/** The composite and the environment, as the patches of one step read and write them. */
export class Scope {
  readonly environment: JsonObject;
  readonly #dialect: Dialect;
  readonly #request: FunctionRequest;
  #source: JsonObject;
  #target?: JsonObject;
  readonly #written: (readonly Segment[])[] = [];
  readonly #budget: Budget = { bytes: LIMITS.patchedBytes };
  #environmentHasIntegers: boolean;

  constructor(request: FunctionRequest, dialect: Dialect) {
    this.#dialect = dialect;
    this.#request = request;
    this.#source = request.observed.composite.resource;
    this.environment = copyOf(environmentOf(request.context));
    this.#environmentHasIntegers = dialect.readsIntegers;
  }

  applyToEnvironment(patches: readonly Patch[]): void {
    for (const patch of patches) this.apply(patch, {}, undefined);
    // These patches come first so that the resources see what they put on the composite.
    if (this.#target && this.#dialect.mergesWithLive) this.#source = copyOf(this.#target);
  }

  /** A patch that reads the resource does nothing until there is one to read. */
  apply(patch: Patch, rendered: JsonObject, observed: JsonObject | undefined): void {
    const from = this.#read(patch, rendered, observed);
    if (!from) return;
    const to =
      patch.to === 'composite' ? this.#composite() : patch.to === 'resource' ? rendered : this.environment;
    const integers =
      patch.from === 'environment' ? this.#environmentHasIntegers : this.#dialect.readsIntegers;
    if (!applyPatch(patch, from, to, integers, this.#budget)) return;
    if (patch.to === 'composite') this.#written.push(objectPrefix(patch.target()));
    // Each write takes the whole environment through Kubernetes' JSON decoder.
    if (patch.to === 'environment') this.#environmentHasIntegers = true;
  }

  /** What the composite should hold. Of a live one, only the fields that were patched. */
  desiredComposite(): JsonObject {
    if (!this.#dialect.mergesWithLive) return this.#composite();
    const fields: JsonObject = {};
    for (const path of this.#written) writePath(fields, path, readPath(this.#target, path));
    return fields;
  }

  #read({ from, to }: Patch, rendered: JsonObject, observed: JsonObject | undefined): JsonObject | undefined {
    if (from === 'composite') return this.#source;
    if (from === 'environment') return this.environment;
    if (to === 'environment' && this.#dialect.environmentSeesRendered)
      return overlay(observed ?? {}, rendered);
    return observed;
  }

  #composite(): JsonObject {
    const { observed, desired } = this.#request;
    const { apiVersion, kind } = observed.composite.resource;
    this.#target ??= copyOf(
      this.#dialect.mergesWithLive
        ? observed.composite.resource
        : { ...desired.composite.resource, apiVersion, kind },
    );
    return this.#target;
  }
}
