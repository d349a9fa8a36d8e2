import type { Client } from '@leafward/core';
import { STANDBY_REASON } from '@leafward/definition';
import {
  ANNOTATION,
  annotationOf,
  CRD,
  conditionOf,
  controllerOf,
  controllerRefTo,
  filterEntries,
  groupOf,
  isConditionTrue,
  isDeleting,
  isOwnedBy,
  type Kind,
  type KubeObject,
  type Labels,
  type Manifest,
  ownedLabel,
  ownersOf,
  sameJson,
  UserError,
  withoutHolds,
} from '@leafward/model';
import { crdNamesOf, type Definition, definitionOf, TWIN_XRD, XRD } from '@leafward/model/api';

/** A GitOps tool would prune a copy that bears its mark, since Git does not have that copy yet. */
const TRACKING =
  /^(argocd\.argoproj\.io\/(instance|tracking-id|installation-id)|app\.kubernetes\.io\/instance|\w+\.toolkit\.fluxcd\.io\/name(space)?|(kapp\.k14s\.io|kubectl\.kubernetes\.io)\/.*)$/;

const copied = (entries: Labels) =>
  filterEntries(entries, (key) => !TRACKING.test(key) && key !== ANNOTATION.standby);

/** The XRD as one of the other kind. */
export const copyAs = ({ apiVersion, kind }: Kind, { metadata, spec }: Manifest): Manifest => ({
  apiVersion,
  kind,
  metadata: {
    name: metadata.name,
    labels: copied(withoutHolds(metadata.labels, 'labels')),
    annotations: copied(withoutHolds(metadata.annotations, 'annotations')),
  },
  spec,
});

export const gitChange = (name: string, from: Kind, to: Kind): string =>
  `In Git, change the API group of the XRD ${name}, and keep its version:
-  apiVersion: ${groupOf(from)}/…
+  apiVersion: ${groupOf(to)}/…`;

const describeXrd = (xrd: Manifest) => `${xrd.kind}.${groupOf(xrd)} ${xrd.metadata.name}`;

/** Crossplane's XRD and its twin, as they are now. Each method can be repeated. */
export class Pair {
  private constructor(
    private readonly client: Client,
    readonly definition: Definition<KubeObject>,
  ) {}

  /** The definition is that of the XRD of kind `from`, or of the other once that is gone. */
  static async read(client: Client, name: string, from: Kind): Promise<Pair> {
    if (!(await client.discovery.resolveAnyVersion(TWIN_XRD))) {
      throw new UserError('Leafward is not installed here; start it first with: leafward run --mode beside');
    }
    const found = await Promise.all([XRD, TWIN_XRD].map((kind) => client.get({ ...kind, name })));
    const definitions = found.flatMap((xrd) => (xrd ? [definitionOf(xrd)] : []));
    const definition = definitions.find(({ xrd }) => xrd.apiVersion === from.apiVersion) ?? definitions[0];
    if (!definition) throw new UserError(`there is no XRD ${name}; list them with: kubectl get xrd,lxrd`);
    const typesOf = ({ spec }: Definition) => [spec.scope, spec.names, spec.claimNames];
    if (!definitions.every((other) => sameJson(typesOf(other), typesOf(definition)))) {
      throw new UserError(
        `the XRD ${name} and its twin differ in scope, names or claimNames; delete the one that is not in use`,
      );
    }
    return new Pair(client, definition);
  }

  get(kind: Kind): Promise<KubeObject | undefined> {
    return this.client.get({ ...kind, name: this.definition.xrd.metadata.name });
  }

  async require(kind: Kind): Promise<KubeObject> {
    const xrd = await this.get(kind);
    if (xrd && !isDeleting(xrd)) return xrd;
    const subject = describeXrd({ ...this.definition.xrd, apiVersion: kind.apiVersion });
    throw new UserError(`${subject} ${xrd ? 'is being deleted' : 'does not exist'}`);
  }

  async crds(): Promise<KubeObject[]> {
    const names = crdNamesOf(this.definition.spec);
    return (await Promise.all(names.map((name) => this.client.get({ ...CRD, name })))).flatMap(
      (crd) => crd ?? [],
    );
  }

  async ownsCrds(kind: Kind): Promise<boolean> {
    const xrd = await this.get(kind);
    return xrd !== undefined && (await this.crds()).every((crd) => isOwnedBy(crd, xrd));
  }

  /** What forbids a move away from the XRD of this kind. */
  async problems(from: Kind): Promise<string[]> {
    const xrd = await this.get(from);
    const crds = await this.crds();
    const owner = xrd && (controllerOf(xrd) ?? ownersOf(xrd)[0]);
    const isLeaving = xrd && isDeleting(xrd) && crds.some((crd) => isOwnedBy(crd, xrd));
    const foreign = crds.filter((crd) => {
      const controller = controllerOf(crd);
      return (
        controller && (controller.kind !== XRD.kind || controller.name !== this.definition.xrd.metadata.name)
      );
    });
    return [
      ...(owner
        ? [
            `${owner.kind} ${owner.name} owns the XRD, and would put it back. Remove the XRD's owner references once that no longer ships it`,
          ]
        : []),
      ...(isLeaving ? [`${describeXrd(xrd)} is being deleted`] : []),
      ...foreign.map((crd) => `CRD ${crd.metadata.name} belongs to ${controllerOf(crd)?.name}`),
    ];
  }

  async setStandby(value: 'true' | null): Promise<KubeObject> {
    const twin = await this.require(TWIN_XRD);
    if ((annotationOf(twin, ANNOTATION.standby) ?? null) === value) return twin;
    return this.client.mergePatch(twin, { metadata: { annotations: { [ANNOTATION.standby]: value } } });
  }

  async giveCrdsTo(kind: Kind): Promise<undefined> {
    const xrd = await this.require(kind);
    for (const crd of await this.crds()) {
      if (isOwnedBy(crd, xrd)) continue;
      const ownerReferences = [
        ...ownersOf(crd).filter(({ controller }) => !controller),
        controllerRefTo(xrd),
      ];
      await this.client.mergePatch(crd, { metadata: { ownerReferences, labels: ownedLabel(xrd) } });
    }
  }
}

export const standbyWait = (twin: KubeObject): string | undefined =>
  conditionOf(twin, 'Established')?.reason === STANDBY_REASON
    ? undefined
    : 'Leafward has not answered; is it running, and for the shard of this XRD?';

export function servingWait(xrd: KubeObject, server: string): string | undefined {
  const types = definitionOf(xrd).claim ? ['Established', 'Offered'] : ['Established'];
  const missing = types.find((type) => !isConditionTrue(xrd, type));
  const failure = conditionOf(xrd, 'Synced')?.message;
  return missing && `${server} does not serve it yet${failure ? `: ${failure}` : '; is it running?'}`;
}
