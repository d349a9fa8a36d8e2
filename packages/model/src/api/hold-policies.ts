import {
  ANNOTATION,
  CAUSE_ANNOTATION,
  COPIED_WITH_PROTECTION,
  type JsonObject,
  LABEL,
  type Manifest,
  MISSPELT_PROTECTION,
  OWN_PROTECTION,
  PROTECTED_BENEATH,
  TEMPLATED_KINDS,
} from '../objects/index.ts';
import { admissionPolicy } from './admission.ts';

export type PolicyOptions = Readonly<{
  /** Members of this group pass every hold. */
  breakGlassGroup?: string;
}>;

const COLLECTORS = [
  'system:serviceaccount:kube-system:generic-garbage-collector',
  'system:serviceaccount:kube-system:namespace-controller',
  'system:kube-controller-manager',
];

/** A CEL literal. */
const cel = JSON.stringify;

const OWNERS = 'oldObject.metadata.?ownerReferences.orValue([])';
const ANNOTATIONS = 'oldObject.metadata.?annotations.orValue({})';

const entry = (field: 'labels' | 'annotations', key: string, absent = '') =>
  `oldObject.metadata.?${field}[?${cel(key)}].orValue(${cel(absent)})`;

const causeKeys = (reason: keyof typeof CAUSE_ANNOTATION) =>
  `${ANNOTATIONS}.filter(key, key.startsWith(${cel(CAUSE_ANNOTATION[reason])}))`;

const isRecorded = (reason: keyof typeof CAUSE_ANNOTATION) =>
  `${entry('labels', LABEL.held)} == oldObject.metadata.uid && size(${causeKeys(reason)}) > 0`;

const recordedCause = (reason: keyof typeof CAUSE_ANNOTATION) =>
  `oldObject.metadata.annotations[${causeKeys(reason)}[0]]`;

const IS_COLLECTOR = `request.userInfo.username in ${cel(COLLECTORS)}`;
const IS_OWNED = `${OWNERS}.exists(owner, ${entry('labels', LABEL.owned)} == string(owner.uid))`;
const HAS_CONTROLLER = `${OWNERS}.exists(owner, owner.?controller.orValue(false))`;

/** `hasCopiedProtection`, in CEL. */
const HAS_COPIED_PROTECTION = `(${HAS_CONTROLLER} && !${IS_OWNED} && ((request.kind.kind + "." + request.kind.group) in ${cel(TEMPLATED_KINDS)} || (${entry('labels', LABEL.held)} != oldObject.metadata.uid && ${ANNOTATIONS}.exists(key, key.startsWith(${cel(COPIED_WITH_PROTECTION)})))))`;

type Refusal = Readonly<{
  name: string;
  /** Only objects with this label cost the API server an evaluation. */
  label?: string;
  /** By default, all. */
  resources?: readonly string[];
  when: string;
  message: string;
  messageExpression?: string;
}>;

const REFUSALS: readonly Refusal[] = [
  {
    name: 'leafward-owned',
    label: LABEL.owned,
    when: `${IS_COLLECTOR} && ${IS_OWNED}`,
    message: 'Leafward deletes this object itself, after everything that depends on it',
  },
  {
    name: 'leafward-needed',
    label: LABEL.held,
    when: `${IS_COLLECTOR} && ${isRecorded('Needed')}`,
    message: 'This resource is still needed',
    messageExpression: `"This resource is still needed: " + ${recordedCause('Needed')}`,
  },
  {
    name: 'leafward-provider-config-usage',
    resources: ['providerconfigusages'],
    // The namespace controller deletes whole collections, which have no name. The garbage collector names each
    // object, so it still takes this one once its managed resource is gone.
    when: `${IS_COLLECTOR} && request.?name.orValue("") == "" && ${HAS_CONTROLLER}`,
    message:
      'A ProviderConfigUsage goes after its managed resource, whose provider could not make it again here',
  },
  {
    name: 'leafward-in-use',
    label: LABEL.held,
    when: isRecorded('InUse'),
    message: 'This resource is in-use',
    messageExpression: `"This resource is in-use: " + ${recordedCause('InUse')}`,
  },
  {
    name: 'leafward-protected',
    label: LABEL.held,
    when: `${isRecorded('Protected')} && (${entry('annotations', ANNOTATION.protected)} != "false" || ${entry('labels', LABEL.protected)} == ${cel(PROTECTED_BENEATH)})`,
    message: 'This resource is protected',
    messageExpression: `"This resource is protected: " + ${recordedCause('Protected')}`,
  },
  // These need no label, so they hold on any kind and from the create request on.
  {
    name: 'leafward-protected-annotation',
    when: `${entry('annotations', ANNOTATION.protected, 'false')} != "false" && !${HAS_COPIED_PROTECTION}`,
    message: `This resource is protected: ${OWN_PROTECTION}`,
  },
  {
    name: 'leafward-protected-misspelt',
    when: `${ANNOTATIONS}.exists(key, key.matches(${cel(MISSPELT_PROTECTION.like)}) && !key.matches(${cel(MISSPELT_PROTECTION.known)})) && !${HAS_COPIED_PROTECTION}`,
    message: `This resource is protected: ${MISSPELT_PROTECTION.cause}`,
  },
];

function specOf(refusal: Refusal, { breakGlassGroup }: PolicyOptions): JsonObject {
  const { label, resources = ['*'], when, message, messageExpression } = refusal;
  const conditions = {
    // A refusal cannot save what is already terminating, and would stop a namespace's other deletes.
    'not-terminating': 'oldObject != null && !has(oldObject.metadata.deletionTimestamp)',
    held: `oldObject != null && ${when}`,
    ...(breakGlassGroup && {
      'not-break-glass': `!(${cel(breakGlassGroup)} in request.userInfo.?groups.orValue([]))`,
    }),
  };
  return {
    matchConstraints: {
      resourceRules: [{ apiGroups: ['*'], apiVersions: ['*'], resources, operations: ['DELETE'] }],
      objectSelector: label && { matchExpressions: [{ key: label, operator: 'Exists' }] },
    },
    matchConditions: Object.entries(conditions).map(([name, expression]) => ({ name, expression })),
    validations: [{ expression: 'false', reason: 'Forbidden', message, messageExpression }],
  };
}

/** The holds, as the API server enforces them. `holdsOn` reads an object the same way. */
export const holdPolicies = (options: PolicyOptions = {}): Manifest[] =>
  REFUSALS.flatMap((refusal) => admissionPolicy(refusal.name, specOf(refusal, options)));
