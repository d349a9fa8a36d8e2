apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: production-sites-need-a-ticket
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - { apiGroups: [checks.example.org], apiVersions: ["*"], resources: [sites], operations: [DELETE] }
  validations:
    - expression: >-
        oldObject.spec.tier != 'production' ||
        oldObject.metadata.?annotations[?'example.org/ticket'].orValue('').matches('^CHG-[0-9]+$')
      reason: Forbidden
      message: a production Site needs the annotation example.org/ticket=CHG-<number> before it is deleted
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: production-sites-need-a-ticket
spec:
  policyName: production-sites-need-a-ticket
  validationActions: [Deny]
