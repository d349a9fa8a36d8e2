apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xsites.checks.example.org
spec:
  group: checks.example.org
  names: { kind: XSite, plural: xsites }
  claimNames: { kind: Site, plural: sites }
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
                tier: { type: string, enum: [preview, production], default: preview }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: xsites.checks.example.org
spec:
  compositeTypeRef: { apiVersion: checks.example.org/v1, kind: XSite }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: config
            base: { apiVersion: v1, kind: ConfigMap }
            patches:
              - { fromFieldPath: spec.claimRef.namespace, toFieldPath: metadata.namespace }
              - { fromFieldPath: spec.claimRef.name, toFieldPath: metadata.name }
              - { fromFieldPath: spec.tier, toFieldPath: data.tier }
            readinessChecks: [{ type: None }]
