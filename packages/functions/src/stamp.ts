import {
  ANNOTATION,
  controllerRefTo,
  digArray,
  digRecord,
  digString,
  filterEntries,
  groupOf,
  isBookkeeping,
  type JsonObject,
  LABEL,
  type Labels,
  labelOf,
  type Manifest,
  type Metadata,
  nameProblem,
  type OwnerReference,
  withoutHolds,
} from '@leafward/model';
import { withoutCopiedMarks } from './copied-marks.ts';
import { Fault, fieldName } from './fault.ts';
import { derivedName, namePrefixFor } from './names.ts';
import { describeType } from './values.ts';

/** Gives a rendered resource its name, and the marks that tie it to its composite. */
export function stamp(
  resource: JsonObject,
  resourceName: string,
  composite: Manifest,
  observed?: Manifest,
): Manifest {
  const [apiVersion, kind] = [requiredText(resource, 'apiVersion'), requiredText(resource, 'kind')];
  const root = labelOf(composite, LABEL.composite) || composite.metadata.name;
  const identity = observed?.metadata.name
    ? observed.metadata
    : newIdentity(resource, resourceName, composite, root);
  const metadata = {
    ...digRecord(resource, 'metadata'),
    name: identity.name,
    generateName: identity.generateName,
    namespace: composite.metadata.namespace ?? identity.namespace,
    labels: { ...stringMap(resource, 'labels'), [LABEL.composite]: root, ...claimLabelsOf(composite) },
    annotations: { ...stringMap(resource, 'annotations'), [ANNOTATION.resourceName]: resourceName },
    ownerReferences: [...otherOwners(resource, composite), controllerRefTo(composite)],
  };
  const defined = filterEntries<unknown>(metadata, (_, value) => value !== undefined && value !== null);
  return {
    ...withoutCopiedMarks(resource, composite, observed),
    apiVersion,
    kind,
    metadata: defined as Metadata,
  };
}

function requiredText(resource: JsonObject, field: string): string {
  const text = digString(resource, field);
  if (!text) throw new Fault('is required', field);
  return text;
}

function newIdentity(
  resource: JsonObject,
  resourceName: string,
  composite: Manifest,
  root: string,
): Metadata {
  const [given, prefix, namespace] = ['name', 'generateName', 'namespace'].map((field) =>
    digString(resource, 'metadata', field),
  );
  const kind = { apiVersion: String(resource.apiVersion), kind: String(resource.kind) };
  const generateName = given ? prefix : (prefix ?? namePrefixFor(kind, root));
  const name = given ?? derivedName(kind, generateName ?? '', (composite.metadata.uid ?? '') + resourceName);
  const isRbac = groupOf(kind) === 'rbac.authorization.k8s.io';
  const problem = nameProblem(isRbac ? name.replaceAll(':', '') : name);
  if (problem) throw new Fault(problem, 'metadata.name');
  return { name, generateName, namespace };
}

function stringMap(resource: JsonObject, field: 'labels' | 'annotations'): Labels {
  const map = filterEntries(digRecord(resource, 'metadata', field), (_, value) => value !== null);
  for (const [key, value] of Object.entries(map)) {
    if (typeof value === 'string') continue;
    throw new Fault(`is ${describeType(value)}, not a string`, fieldName(['metadata', field, key]));
  }
  // A patch may copy all of a composite's labels or annotations.
  return filterEntries(withoutHolds(map as Labels, field), (key) => !isBookkeeping(key));
}

function claimLabelsOf(composite: Manifest): Labels {
  const [name, namespace] = [labelOf(composite, LABEL.claimName), labelOf(composite, LABEL.claimNamespace)];
  return name && namespace ? { [LABEL.claimName]: name, [LABEL.claimNamespace]: namespace } : {};
}

function otherOwners(resource: JsonObject, composite: Manifest): OwnerReference[] {
  const owners = digArray(resource, 'metadata', 'ownerReferences') as readonly OwnerReference[];
  const others = owners.filter((owner) => owner && owner.uid !== composite.metadata.uid);
  if (others.some((owner) => owner.controller)) {
    throw new Fault('names a controller other than the composite', 'metadata.ownerReferences');
  }
  return others;
}
