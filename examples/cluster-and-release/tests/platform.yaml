apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: the-order-is-inferred
spec:
  files: [../platform.yaml, ../crds.yaml]
  given: ../claim.yaml
  expect:
    resources:
      release: { spec: { forProvider: { chart: { name: prometheus } } } }
    deleteOrder: [release, helm-config, cluster, network]
