import { labelled, type ServedApi, type ServedApis } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  CRD,
  controllerOf,
  describe,
  FINALIZER,
  finalizersOf,
  groupKindOf,
  isDeleting,
  isOwnedBy,
  isProtected,
  type KubeObject,
  keyOf,
  LABEL,
  type ObjectRef,
  refKey,
  refOf,
  sameKind,
} from '@leafward/model';
import { crdNamesOf, type Definition } from '@leafward/model/api';
import type { Context } from '../context.ts';
import type { Want } from '../engine/holds.ts';
import type { Ledger } from '../observe/ledger.ts';
import { firstOf, SetMap } from '../observe/set-map.ts';

const crdsOf = ({ spec }: Definition): ObjectRef[] => crdNamesOf(spec).map((name) => ({ ...CRD, name }));

const cascades = ({ xrd }: Definition) => annotationOf(xrd, ANNOTATION.deleteStrategy) === 'Cascading';

const LIFECYCLE_FINALIZERS: readonly string[] = [FINALIZER.defined, FINALIZER.offered, FINALIZER.foreground];

/** The count changes the message only at powers of ten, so that a claim costs no write to its XRD. */
function instancesCause(definition: Definition, count: number): string {
  const floor = 10 ** (String(count).length - 1);
  return `it has at least ${floor} ${floor === 1 ? 'instance' : 'instances'} (kubectl get -A ${crdNamesOf(definition.spec)}). Delete them first, or annotate it with ${ANNOTATION.deleteStrategy}=Cascading`;
}

/** Holds each XRD while it has instances and its CRDs while it needs them, and runs a Cascading delete. */
export function holdDefinitions(
  { observer, lineage, holds, cascade }: Context,
  apis: ServedApis,
  ledger: Ledger,
  reconsiderProtection: (key: string) => void,
): void {
  /** Keys by `Kind.group`. */
  const instances = new SetMap<string, string>();
  const protectedOnes = new SetMap<string, string>();
  /** UIDs of XRDs. */
  const served = new Set<string>();
  const byCrd = new Map<string, ServedApi>();
  const claimsOf = ({ claim }: Definition, sets = instances) => sets.get(claim ? groupKindOf(claim) : '');
  const compositesOf = ({ composite }: Definition, sets = instances) => sets.get(groupKindOf(composite));

  /** A CRD that another XRD has taken over is that one's to hold. */
  const servedCrdsOf = (definition: Definition) =>
    crdsOf(definition)
      .flatMap((ref) => observer.get(refKey(ref)) ?? [])
      .filter((crd) => isOwnedBy(crd, definition.xrd) || !controllerOf(crd));

  /** Not after an orphan delete, which asks for everything to stay. */
  const isCascading = (definition: Definition) =>
    isDeleting(definition.xrd) &&
    cascades(definition) &&
    !isProtected(definition.xrd) &&
    finalizersOf(definition.xrd).every((finalizer) => LIFECYCLE_FINALIZERS.includes(finalizer)) &&
    servedCrdsOf(definition).some((crd) => isOwnedBy(crd, definition.xrd));

  function xrdCause(definition: Definition, count: number): string | undefined {
    if (!cascades(definition)) return instancesCause(definition, count);
    const key =
      firstOf(claimsOf(definition, protectedOnes)) ?? firstOf(compositesOf(definition, protectedOnes));
    const instance = key && observer.get(key);
    return instance && `its delete would take ${describe(instance)}, which is protected`;
  }

  function wantsOf(definition: Definition): Want[] {
    const { xrd } = definition;
    const count = Math.max(claimsOf(definition).size, compositesOf(definition).size);
    const crds = servedCrdsOf(definition).map(refOf);
    if (crds.length === 0 || (count === 0 && isDeleting(xrd))) return [];
    const crdCause = `${describe(xrd)} serves it, and deleting a CRD deletes all its objects. Delete that instead`;
    const wants = crds.map((target): Want => ({ target, mark: 'inUse', cause: crdCause }));
    const cause = count > 0 && !isDeleting(xrd) ? xrdCause(definition, count) : undefined;
    return cause ? [...wants, { target: refOf(xrd), mark: 'inUse', cause }] : wants;
  }

  const sourceOf = ({ xrd }: Definition<KubeObject>) => `definition ${xrd.metadata.uid}`;
  const hold = ({ definition }: ServedApi) => holds.want(sourceOf(definition), wantsOf(definition));

  function resume({ definition }: ServedApi): void {
    if (isCascading(definition)) cascade.consider([...claimsOf(definition), ...compositesOf(definition)]);
  }

  cascade.add((object) => {
    const definition = lineage.apiOf(object)?.definition;
    if (!definition || !isCascading(definition)) return false;
    return !sameKind(object, definition.composite) || claimsOf(definition).size === 0;
  });

  observer.changes$.subscribe(({ object, deleted }) => {
    const [key, kind] = [keyOf(object), groupKindOf(object)];
    if (deleted) served.delete(object.metadata.uid);
    const api = lineage.apiOf(object);
    const live = api && observer.get(key);
    const wasLastClaim =
      !live && api && claimsOf(api.definition).size === 1 && claimsOf(api.definition).has(key);
    instances.toggle(kind, key, !!live);
    protectedOnes.toggle(kind, key, !!live && isProtected(live));
    const changed = api ?? byCrd.get(key);
    if (changed) hold(changed);
    if (changed && (wasLastClaim || !api)) resume(changed);
  });

  apis.started$.subscribe((api) => {
    const kinds = [api.definition.composite, api.definition.claim ?? []].flat();
    const crdKeys = crdsOf(api.definition).map(refKey);
    const defaultOf = () => annotationOf(api.definition.xrd, ANNOTATION.protectByDefault);
    let protectByDefault = defaultOf();
    for (const key of crdKeys) byCrd.set(key, api);
    const listed = kinds.map((kind) => observer.watch(api, kind));
    // It has been served before, as after a change of version, and its instances have to be counted again.
    const { xrd } = api.definition;
    if (served.has(xrd.metadata.uid) || isDeleting(xrd))
      for (const each of listed) observer.awaitBeforeLifting(each);
    served.add(xrd.metadata.uid);
    hold(api);
    api.edited$.subscribe({
      next() {
        hold(api);
        resume(api);
        if (protectByDefault === defaultOf()) return;
        protectByDefault = defaultOf();
        for (const key of [...claimsOf(api.definition), ...compositesOf(api.definition)])
          reconsiderProtection(key);
      },
      complete() {
        for (const key of crdKeys) if (byCrd.get(key) === api) byCrd.delete(key);
        observer.release(api);
        for (const kind of kinds) ledger.drop(kind);
        holds.want(sourceOf(api.definition), []);
      },
    });
  });
  void observer.watch(holdDefinitions, CRD, labelled(LABEL.owned));
}
