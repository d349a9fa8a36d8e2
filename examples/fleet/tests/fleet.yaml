apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: a-tenant-takes-its-clusters-along
spec:
  files: [../tenant-api.yaml]
  given:
    apiVersion: fleet.example.org/v1
    kind: Tenant
    metadata: { name: acme }
    spec: {}
  statuses:
    repository: { atProvider: { httpUrl: https://git.example.org/fleet/tenant.default.acme.git } }
  expect:
    resources:
      clusters-first:
        spec:
          strategy: Cascading
          dependents: [{ kind: Cluster, selector: { matchLabels: { fleet.example.org/tenant: acme } } }]
    status: { repositoryUrl: https://git.example.org/fleet/tenant.default.acme.git }
---
apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: a-cluster-without-a-tenant-gets-no-entry
spec:
  files: [../cluster-api.yaml]
  given:
    apiVersion: fleet.example.org/v1
    kind: Cluster
    metadata: { name: prod }
    spec: {}
  statuses:
    "*": {}
  expect:
    resources:
      repository: { spec: { forProvider: { name: cluster.default.prod } } }
      entry: null
    ready: false
