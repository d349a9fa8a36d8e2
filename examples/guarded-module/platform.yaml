# Leafward has to see the dependents, and to delete them under Cascading.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: leafward:queues
  labels: { rbac.leafward.dev/aggregate-to-leafward: "true" }
rules:
  - { apiGroups: [messaging.example.org], resources: [queues], verbs: [get, list, watch, delete] }
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xmodules.modules.example.org
spec:
  group: modules.example.org
  names: { kind: XModule, plural: xmodules }
  claimNames: { kind: Module, plural: modules }
  defaultCompositeDeletePolicy: Foreground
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
              properties:
                strategy: { type: string, enum: [Blocking, Cascading], default: Blocking }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: xmodules.modules.example.org
spec:
  compositeTypeRef: { apiVersion: modules.example.org/v1, kind: XModule }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          # What the module installs. Deleting a CRD deletes all its objects.
          - name: crd
            base:
              apiVersion: apiextensions.k8s.io/v1
              kind: CustomResourceDefinition
              metadata: { name: queues.messaging.example.org }
              spec:
                group: messaging.example.org
                names: { kind: Queue, plural: queues }
                scope: Namespaced
                versions:
                  - name: v1
                    served: true
                    storage: true
                    schema: { openAPIV3Schema: { type: object } }
            readinessChecks:
              - type: MatchCondition
                matchCondition: { type: Established, status: "True" }
          # Keeps this composite, and so the CRD, while any Queue exists.
          - name: guard
            base:
              apiVersion: leafward.dev/v1alpha1
              kind: DeletionGuard
              spec:
                subject: { apiVersion: modules.example.org/v1, kind: XModule }
                dependents:
                  - { apiVersion: messaging.example.org/v1, kind: Queue }
            patches:
              - { fromFieldPath: metadata.name, toFieldPath: spec.subject.name }
              - { fromFieldPath: spec.strategy, toFieldPath: spec.strategy }
