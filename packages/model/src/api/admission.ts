import { INSTALLED_LABELS, type JsonObject, type Kind, type Manifest } from '../objects/index.ts';

const apiVersion = 'admissionregistration.k8s.io/v1';
export const ADMISSION_POLICY: Kind = { apiVersion, kind: 'ValidatingAdmissionPolicy' };
export const ADMISSION_BINDING: Kind = { apiVersion, kind: 'ValidatingAdmissionPolicyBinding' };

/** A policy and the binding that makes it refuse. The API server enforces it, also while Leafward is down. */
export function admissionPolicy(name: string, spec: JsonObject): Manifest[] {
  const metadata = { name, labels: INSTALLED_LABELS };
  return [
    { ...ADMISSION_POLICY, metadata, spec: { failurePolicy: 'Fail', ...spec } },
    { ...ADMISSION_BINDING, metadata, spec: { policyName: name, validationActions: ['Deny'] } },
  ];
}
