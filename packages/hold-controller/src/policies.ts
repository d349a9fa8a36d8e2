import {
  ANNOTATION,
  CAUSE_ANNOTATION,
  type HoldReason,
  type JsonObject,
  LABEL,
  type Manifest,
  MISSPELT_PROTECTION,
  OWN_PROTECTION,
  PROTECTED_BENEATH,
} from '@leafward/model';
import { admissionPolicy } from '@leafward/model/api';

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

const entry = (field: 'labels' | 'annotations', key: string, absent = '') =>
  `oldObject.metadata.?${field}[?${cel(key)}].orValue(${cel(absent)})`;

const causeKeys = (reason: HoldReason) =>
  `oldObject.metadata.?annotations.orValue({}).filter(key, key.startsWith(${cel(CAUSE_ANNOTATION[reason])}))`;

const isRecorded = (reason: HoldReason) =>
  `${entry('labels', LABEL.held)} == oldObject.metadata.uid && size(${causeKeys(reason)}) > 0`;

const recordedCause = (reason: HoldReason) => `oldObject.metadata.annotations[${causeKeys(reason)}[0]]`;

/** Kubernetes copies a workload's annotations to its history, which has to stay collectable. */
const IS_WORKLOAD_HISTORY =
  '(request.resource.group == "apps" && request.resource.resource in ["replicasets", "controllerrevisions"] && has(oldObject.metadata.ownerReferences))';

type Refusal = Readonly<{
  name: string;
  /** Only objects with this label cost the API server an evaluation. */
  label?: string;
  when: string;
  message: string;
  messageExpression?: string;
}>;

const REFUSALS: readonly Refusal[] = [
  {
    name: 'leafward-owned',
    label: LABEL.owned,
    when: `request.userInfo.username in ${cel(COLLECTORS)} && oldObject.metadata.?ownerReferences.orValue([]).exists(owner, ${entry('labels', LABEL.owned)} == string(owner.uid))`,
    message: 'Leafward deletes this object itself, after everything that depends on it',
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
    when: `${entry('annotations', ANNOTATION.protected, 'false')} != "false" && !${IS_WORKLOAD_HISTORY}`,
    message: `This resource is protected: ${OWN_PROTECTION}`,
  },
  {
    name: 'leafward-protected-misspelt',
    when: `oldObject.metadata.?annotations.orValue({}).exists(key, key.matches(${cel(MISSPELT_PROTECTION.like)}) && !key.matches(${cel(MISSPELT_PROTECTION.known)})) && !${IS_WORKLOAD_HISTORY}`,
    message: `This resource is protected: ${MISSPELT_PROTECTION.cause}`,
  },
];

function specOf({ label, when, message, messageExpression }: Refusal, options: PolicyOptions): JsonObject {
  const { breakGlassGroup } = options;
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
      resourceRules: [{ apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], operations: ['DELETE'] }],
      objectSelector: label && { matchExpressions: [{ key: label, operator: 'Exists' }] },
    },
    matchConditions: Object.entries(conditions).map(([name, expression]) => ({ name, expression })),
    validations: [{ expression: 'false', reason: 'Forbidden', message, messageExpression }],
  };
}

/** The holds, as the API server enforces them. `holdsOn` in core reads an object the same way. */
export const policies = (options: PolicyOptions = {}): Manifest[] =>
  REFUSALS.flatMap((refusal) => admissionPolicy(refusal.name, specOf(refusal, options)));
