# What a platform team writes: two APIs, and what stands behind each.
# ConfigMaps and Secrets play the part of cloud resources, so no provider is needed.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xdatabases.example.org
spec:
  group: example.org
  names: { kind: XDatabase, plural: xdatabases }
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
              required: [namespace, storageGB]
              properties:
                namespace: { type: string }
                storageGB: { type: integer }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: database
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: XDatabase }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: volume
            base: { apiVersion: v1, kind: ConfigMap }
            readinessChecks: [{ type: None }]
            patches:
              - { fromFieldPath: spec.namespace, toFieldPath: metadata.namespace }
              - fromFieldPath: metadata.labels[crossplane.io/claim-name]
                toFieldPath: metadata.name
                transforms: [{ type: string, string: { type: Format, fmt: "%s-volume" } }]
              - fromFieldPath: spec.storageGB
                toFieldPath: data.size
                transforms: [{ type: string, string: { type: Format, fmt: "%vGi" } }]
          - name: login
            base:
              apiVersion: v1
              kind: Secret
              metadata:
                annotations: { leafward.dev/depends-on: volume }
              data: { username: YXBw }
            readinessChecks: [{ type: None }]
            patches:
              - { fromFieldPath: spec.namespace, toFieldPath: metadata.namespace }
              - fromFieldPath: metadata.labels[crossplane.io/claim-name]
                toFieldPath: metadata.name
                transforms: [{ type: string, string: { type: Format, fmt: "%s-login" } }]
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xapps.example.org
spec:
  group: example.org
  names: { kind: XApp, plural: xapps }
  claimNames: { kind: App, plural: apps }
  # A claim stays until everything beneath it is gone.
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
              required: [image]
              properties:
                image: { type: string }
                storageGB: { type: integer, default: 10 }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: app
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: XApp }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: database
            base: { apiVersion: example.org/v1, kind: XDatabase }
            patches:
              - { fromFieldPath: spec.claimRef.namespace, toFieldPath: spec.namespace }
              - { fromFieldPath: spec.storageGB, toFieldPath: spec.storageGB }
          - name: server
            base:
              apiVersion: v1
              kind: ConfigMap
              metadata:
                # The server is deleted first, and the database only once the server is gone.
                annotations: { leafward.dev/depends-on: database }
            readinessChecks: [{ type: None }]
            patches:
              - { fromFieldPath: spec.claimRef.namespace, toFieldPath: metadata.namespace }
              - fromFieldPath: spec.claimRef.name
                toFieldPath: metadata.name
                transforms: [{ type: string, string: { type: Format, fmt: "%s-server" } }]
              - { fromFieldPath: spec.image, toFieldPath: data.image }
