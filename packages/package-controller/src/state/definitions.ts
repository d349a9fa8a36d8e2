// The three kinds of object that define a kind: CRDs, ManagedResourceDefinitions and XRDs.
import { CRD, dig, digArray, digString, type Kind, type Manifest, sameKind } from '@leafward/model';
import { MRD } from '@leafward/model/api';
import { isXrd } from '@leafward/teardown';

export const isDefinition = (kind: Kind): boolean =>
  sameKind(kind, CRD) || sameKind(kind, MRD) || isXrd(kind);

/** The names of the CRDs that it stands for. That of an XRD's claims comes first. */
export function crdNamesFor(definition: Manifest): string[] {
  if (!isDefinition(definition)) return [];
  const claims = digString(definition, 'spec', 'claimNames', 'plural');
  return [
    ...(claims ? [`${claims}.${digString(definition, 'spec', 'group')}`] : []),
    definition.metadata.name,
  ];
}

export const isActiveMrd = (mrd: Manifest): boolean => dig(mrd, 'spec', 'state') === 'Active';

export const definedKindOf = (definition: Manifest): string =>
  digString(definition, 'spec', 'names', 'kind') ?? '';

/** At the version that it is stored at, which can be read while the conversion webhook is down. */
export function storedKindOf(crd: Manifest): Kind {
  const stored = digArray(crd, 'spec', 'versions').find((version) => dig(version, 'storage'));
  return {
    apiVersion: `${digString(crd, 'spec', 'group')}/${digString(stored, 'name')}`,
    kind: definedKindOf(crd),
  };
}
