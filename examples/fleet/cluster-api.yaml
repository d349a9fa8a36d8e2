# A cluster has a repository, a secret for its agent, and a file in the repository of its tenant, which it
# names with the label fleet.example.org/tenant.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xclusters.fleet.example.org
  annotations:
    leafward.dev/protect-by-default: "true"
spec:
  group: fleet.example.org
  names: { kind: XCluster, plural: xclusters }
  claimNames: { kind: Cluster, plural: clusters }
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
  name: xclusters.fleet.example.org
spec:
  compositeTypeRef: { apiVersion: fleet.example.org/v1, kind: XCluster }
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
                  string: { fmt: "cluster.%s.%s" }
              - { fromFieldPath: spec.displayName, toFieldPath: spec.forProvider.description }
              - {
                  type: ToCompositeFieldPath,
                  fromFieldPath: status.atProvider.httpUrl,
                  toFieldPath: status.repositoryUrl,
                }
          - name: agent-secret
            base:
              apiVersion: vault.leafward.dev/v1alpha1
              kind: KVSecret
              spec:
                providerConfigRef: { name: fleet }
                forProvider: { mount: secret, generate: [token] }
            patches:
              - type: CombineFromComposite
                toFieldPath: spec.forProvider.path
                combine:
                  variables:
                    [{ fromFieldPath: spec.claimRef.namespace }, { fromFieldPath: spec.claimRef.name }]
                  strategy: string
                  string: { fmt: "%s/%s/agent" }
          - name: entry
            base:
              apiVersion: git.leafward.dev/v1alpha1
              kind: File
              spec:
                providerConfigRef: { name: fleet }
            patches:
              # The namespace keeps a cluster out of the repository of another team's tenant.
              - fromFieldPath: spec.claimRef.namespace
                toFieldPath: spec.forProvider.repositorySelector.matchLabels[crossplane.io/claim-namespace]
              - fromFieldPath: metadata.labels[fleet.example.org/tenant]
                toFieldPath: spec.forProvider.repositorySelector.matchLabels[fleet.example.org/tenant]
                policy: { fromFieldPath: Required }
              - fromFieldPath: spec.claimRef.name
                toFieldPath: spec.forProvider.path
                transforms: [{ type: string, string: { type: Format, fmt: "clusters/%s.yml" } }]
              - fromFieldPath: spec.claimRef.name
                toFieldPath: spec.forProvider.content
                transforms:
                  [{ type: string, string: { type: Format, fmt: "cluster: %q\nclasses: [common]\n" } }]
