apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: the-snapshot-comes-before-the-volume-goes
spec:
  files: [../platform.yaml]
  given: ../disk.yaml
  expect:
    resources:
      snapshot:
        metadata:
          annotations: { leafward.dev/on-owner-delete: Release }
        spec: { source: { persistentVolumeClaimName: uploads } }
    deleteOrder: [snapshot, volume]
    ready: true
