apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: the-tier-reaches-the-config
spec:
  files: [../platform.yaml]
  given: ../claim.yaml
  expect:
    resources:
      config: { data: { tier: production } }
