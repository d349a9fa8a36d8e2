# A job's settings go with the job. Its results stay.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xexperiments.lab.example
spec:
  group: lab.example
  names: { kind: XExperiment, plural: xexperiments }
  claimNames: { kind: Experiment, plural: experiments }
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
              required: [seed]
              properties:
                seed: { type: string }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: outlives-owner
spec:
  compositeTypeRef: { apiVersion: lab.example/v1, kind: XExperiment }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: settings
            base: { apiVersion: v1, kind: ConfigMap }
            readinessChecks: [{ type: None }]
            patches:
              - { fromFieldPath: spec.claimRef.namespace, toFieldPath: metadata.namespace }
              - fromFieldPath: spec.claimRef.name
                toFieldPath: metadata.name
                transforms: [{ type: string, string: { type: Format, fmt: "%s-settings" } }]
              - { fromFieldPath: spec.seed, toFieldPath: data.seed }
          - name: results
            base:
              apiVersion: v1
              kind: PersistentVolumeClaim
              metadata:
                annotations: { leafward.dev/on-owner-delete: Release }
              spec:
                accessModes: [ReadWriteOnce]
                resources: { requests: { storage: 1Gi } }
            readinessChecks: [{ type: None }]
            patches:
              - { fromFieldPath: spec.claimRef.namespace, toFieldPath: metadata.namespace }
              - fromFieldPath: spec.claimRef.name
                toFieldPath: metadata.name
                transforms: [{ type: string, string: { type: Format, fmt: "%s-results" } }]
