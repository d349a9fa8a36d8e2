apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: only-the-results-are-released
spec:
  files: [../platform.yaml]
  given: ../claim.yaml
  expect:
    resources:
      results: { metadata: { annotations: { leafward.dev/on-owner-delete: Release } } }
      settings: { metadata: { annotations: { leafward.dev/on-owner-delete: null } }, data: { seed: "42" } }
