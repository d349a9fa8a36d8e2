import { digRecord, type JsonObject, once } from '@leafward/model';
import {
  blockerList,
  conditionList,
  dateTime,
  deletePolicy,
  labelSelector,
  nameRef,
  observedGeneration,
  openApiOf,
  shownState,
  typeRef,
  updatePolicy,
  type XrdSpec,
} from '@leafward/model/api';
import * as z from 'zod';

/** The fields that every claim and composite has beside those of its XRD. */
export type Machinery = Readonly<{ spec: JsonObject; status: JsonObject }>;

const propertiesOf = (shape: z.ZodRawShape): JsonObject =>
  digRecord(openApiOf(z.object(shape)), 'properties') ?? {};

const selection = {
  compositionRef: nameRef,
  compositionSelector: labelSelector,
  compositionRevisionRef: nameRef,
  compositionRevisionSelector: labelSelector,
};

const v2Status = { conditions: conditionList, blockers: blockerList, observedGeneration, ...shownState };

const legacyStatus = {
  ...v2Status,
  connectionDetails: z.object({ lastPublishedTime: dateTime.optional() }),
  claimConditionTypes: z.array(z.string()).meta({ 'x-kubernetes-list-type': 'set' }),
};

type Choices = Pick<XrdSpec, 'scope' | 'defaultCompositeDeletePolicy' | 'defaultCompositionUpdatePolicy'>;

/** Turning a schema into OpenAPI is slow, and all XRDs share a few combinations of these choices. */
function shared(build: (xrd: Choices) => Machinery) {
  const built = new Map<string, Machinery>();
  return (xrd: Choices): Machinery => {
    const id = [xrd.scope, xrd.defaultCompositeDeletePolicy, xrd.defaultCompositionUpdatePolicy].join();
    return once(built, id, () => build(xrd));
  };
}

export const claimMachinery = shared((xrd) => ({
  spec: propertiesOf({
    ...selection,
    compositionUpdatePolicy: updatePolicy,
    compositeDeletePolicy: deletePolicy.default(xrd.defaultCompositeDeletePolicy),
    resourceRef: typeRef.extend({ name: z.string() }),
    writeConnectionSecretToRef: nameRef,
  }),
  status: propertiesOf(legacyStatus),
}));

export const compositeMachinery = shared((xrd) => {
  const entry = typeRef.extend({ name: z.string().optional() });
  const common = {
    ...selection,
    compositionUpdatePolicy: xrd.defaultCompositionUpdatePolicy
      ? updatePolicy.default(xrd.defaultCompositionUpdatePolicy)
      : updatePolicy.optional(),
    resourceRefs: z
      .array(xrd.scope === 'Namespaced' ? entry : entry.extend({ namespace: z.string().optional() }))
      .meta({ 'x-kubernetes-list-type': 'atomic' }),
  };
  if (xrd.scope !== 'LegacyCluster') {
    const description = 'Configures how Crossplane will reconcile this composite resource';
    return {
      spec: { crossplane: { type: 'object', description, properties: propertiesOf(common) } },
      status: propertiesOf(v2Status),
    };
  }
  return {
    spec: propertiesOf({
      ...common,
      claimRef: typeRef.extend({ namespace: z.string(), name: z.string() }),
      writeConnectionSecretToRef: z.object({ name: z.string(), namespace: z.string() }),
    }),
    status: propertiesOf(legacyStatus),
  };
});
