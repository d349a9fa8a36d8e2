# A Disk is a volume. Its delete can be undone for a day, and then leaves a snapshot.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: disks.snapshot.example.org
  annotations:
    leafward.dev/delete-grace: 24h
spec:
  scope: Namespaced
  group: snapshot.example.org
  names: { kind: Disk, plural: disks }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size]
              properties:
                size: { type: string }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: disks.snapshot.example.org
spec:
  compositeTypeRef: { apiVersion: snapshot.example.org/v1, kind: Disk }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: volume
            base:
              apiVersion: v1
              kind: PersistentVolumeClaim
              spec: { accessModes: [ReadWriteOnce] }
            patches:
              - { fromFieldPath: metadata.name, toFieldPath: metadata.name }
              - { fromFieldPath: spec.size, toFieldPath: spec.resources.requests.storage }
            readinessChecks: [{ type: None }]
          # It has no name here, so each delete gets a snapshot of its own.
          - name: snapshot
            base:
              apiVersion: snapshot.storage.k8s.io/v1
              kind: VolumeSnapshot
              metadata:
                annotations:
                  leafward.dev/before-delete: "true"
                  leafward.dev/on-owner-delete: Release
            patches:
              - { fromFieldPath: metadata.name, toFieldPath: spec.source.persistentVolumeClaimName }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: leafward:disks
  labels: { rbac.leafward.dev/aggregate-to-leafward: "true" }
rules:
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [snapshot.storage.k8s.io]
    resources: [volumesnapshots]
    verbs: [get, list, watch, create, patch, delete]
