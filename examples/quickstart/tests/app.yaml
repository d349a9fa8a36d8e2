apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: an-app-gets-a-database
spec:
  files: [../platform.yaml]
  given: ../claim.yaml
  expect:
    resources:
      server: { data: { image: "shop:1.4" } }
      database/volume: { metadata: { name: shop-volume }, data: { size: 20Gi } }
    deleteOrder: [server, database/login, database/volume]
    ready: true
    snapshot: snapshots/app.yaml
---
apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: storage-has-a-default
spec:
  files: [../platform.yaml]
  given:
    apiVersion: example.org/v1
    kind: App
    metadata: { name: blog }
    spec: { image: "blog:2" }
  expect:
    resources:
      database/volume: { data: { size: 10Gi } }
---
apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: an-image-is-required
spec:
  files: [../platform.yaml]
  given:
    apiVersion: example.org/v1
    kind: App
    metadata: { name: blog }
    spec: {}
  expect:
    failure: "spec.image: is required"
