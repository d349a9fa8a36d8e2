# A network, a cluster in it, and a Helm release in that. Nothing here declares an order.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xplatforms.example.net
spec:
  group: example.net
  names: { kind: XPlatform, plural: xplatforms }
  claimNames: { kind: Platform, plural: platforms }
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
              required: [chart]
              properties:
                chart: { type: string }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: cluster-and-release
spec:
  compositeTypeRef: { apiVersion: example.net/v1, kind: XPlatform }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          - name: named
            patches:
              - { fromFieldPath: spec.claimRef.name, toFieldPath: metadata.name }
        resources:
          - name: network
            base:
              apiVersion: cloud.example.net/v1
              kind: Network
              spec:
                deletionPolicy: Orphan
                forProvider: { cidr: 10.0.0.0/16 }
            readinessChecks: [{ type: None }]
            patches:
              - { type: PatchSet, patchSetName: named }
          - name: cluster
            base:
              apiVersion: cloud.example.net/v1
              kind: Cluster
              spec:
                forProvider: { nodes: 3 }
                writeConnectionSecretToRef: { namespace: default }
            readinessChecks: [{ type: None }]
            patches:
              - { type: PatchSet, patchSetName: named }
              - { fromFieldPath: spec.claimRef.name, toFieldPath: spec.forProvider.networkRef.name }
              - { fromFieldPath: metadata.uid, toFieldPath: spec.writeConnectionSecretToRef.name }
          - name: helm-config
            base:
              apiVersion: helm.example.net/v1
              kind: ProviderConfig
              spec:
                credentials:
                  source: Secret
                  secretRef: { namespace: default, key: kubeconfig }
            readinessChecks: [{ type: None }]
            patches:
              - { type: PatchSet, patchSetName: named }
              - { fromFieldPath: metadata.uid, toFieldPath: spec.credentials.secretRef.name }
          - name: release
            base:
              apiVersion: helm.example.net/v1
              kind: Release
              metadata:
                # No provider runs here, so this plays an uninstall that lasts until you end it.
                finalizers: [helm.example.net/uninstall]
            readinessChecks: [{ type: None }]
            patches:
              - { type: PatchSet, patchSetName: named }
              - { fromFieldPath: spec.chart, toFieldPath: spec.forProvider.chart.name }
              - { fromFieldPath: spec.claimRef.name, toFieldPath: spec.providerConfigRef.name }
