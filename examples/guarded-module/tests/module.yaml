apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: the-guard-names-its-module
spec:
  files: [../platform.yaml]
  given: ../claim.yaml
  statuses:
    crd: { conditions: [{ type: Established, status: "True" }] }
    guard: {}
  expect:
    resources:
      guard: { spec: { strategy: Blocking, subject: { kind: XModule, name: messaging } } }
    ready: true
