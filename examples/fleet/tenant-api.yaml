# A tenant has a repository, and takes its clusters with it when it is deleted.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xtenants.fleet.example.org
  annotations:
    leafward.dev/protect-by-default: "true"
spec:
  group: fleet.example.org
  names: { kind: XTenant, plural: xtenants }
  claimNames: { kind: Tenant, plural: tenants }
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
                displayName: { type: string }
            status:
              type: object
              properties:
                repositoryUrl: { type: string }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: xtenants.fleet.example.org
spec:
  compositeTypeRef: { apiVersion: fleet.example.org/v1, kind: XTenant }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: repository
            base:
              apiVersion: git.leafward.dev/v1alpha1
              kind: Repository
              spec:
                providerConfigRef: { name: fleet }
                forProvider: { owner: fleet }
            patches:
              # Named after the claim, so that a claim that is applied again takes its archived repository up.
              - type: CombineFromComposite
                toFieldPath: spec.forProvider.name
                combine:
                  variables:
                    [{ fromFieldPath: spec.claimRef.namespace }, { fromFieldPath: spec.claimRef.name }]
                  strategy: string
                  string: { fmt: "tenant.%s.%s" }
              - { fromFieldPath: spec.displayName, toFieldPath: spec.forProvider.description }
              - {
                  type: ToCompositeFieldPath,
                  fromFieldPath: status.atProvider.httpUrl,
                  toFieldPath: status.repositoryUrl,
                }
              - {
                  fromFieldPath: spec.claimRef.name,
                  toFieldPath: "metadata.labels[fleet.example.org/tenant]",
                }
          - name: clusters-first
            base:
              apiVersion: leafward.dev/v1alpha1
              kind: DeletionGuard
              spec:
                strategy: Cascading
                subject: { apiVersion: fleet.example.org/v1, kind: XTenant }
                dependents:
                  - { apiVersion: fleet.example.org/v1, kind: Cluster }
            patches:
              - { fromFieldPath: metadata.name, toFieldPath: spec.subject.name }
              - { fromFieldPath: spec.claimRef.namespace, toFieldPath: "spec.dependents[0].namespace" }
              - fromFieldPath: spec.claimRef.name
                toFieldPath: spec.dependents[0].selector.matchLabels[fleet.example.org/tenant]
