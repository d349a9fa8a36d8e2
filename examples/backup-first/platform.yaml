apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xnotebooks.backup.example.org
spec:
  group: backup.example.org
  names: { kind: XNotebook, plural: xnotebooks }
  claimNames: { kind: Notebook, plural: notebooks }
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
                text: { type: string }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: xnotebooks.backup.example.org
spec:
  compositeTypeRef: { apiVersion: backup.example.org/v1, kind: XNotebook }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: data
            base: { apiVersion: v1, kind: ConfigMap }
            patches:
              - { fromFieldPath: spec.claimRef.namespace, toFieldPath: metadata.namespace }
              - { fromFieldPath: spec.claimRef.name, toFieldPath: metadata.name }
              - { fromFieldPath: spec.text, toFieldPath: data.text }
            readinessChecks: [{ type: None }]
