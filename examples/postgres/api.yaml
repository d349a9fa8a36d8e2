# An AppDatabase is a database, a role that owns it, and a Secret that logs in to it.
apiVersion: v1
kind: Namespace
metadata:
  name: database-secrets
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xappdatabases.data.example.org
  annotations:
    # For a day after its claim is deleted, the database keeps running.
    leafward.dev/delete-grace: 24h
spec:
  group: data.example.org
  names: { kind: XAppDatabase, plural: xappdatabases }
  claimNames: { kind: AppDatabase, plural: appdatabases }
  connectionSecretKeys: [host, port, database, username, password]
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
                connections: { type: integer, minimum: 1, maximum: 100, default: 20 }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: xappdatabases.data.example.org
spec:
  compositeTypeRef: { apiVersion: data.example.org/v1, kind: XAppDatabase }
  writeConnectionSecretsToNamespace: database-secrets
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          # Named after the claim, so that a claim that is applied again takes its archived database up.
          - name: named-after-the-claim
            patches:
              - type: CombineFromComposite
                toFieldPath: spec.forProvider.name
                combine:
                  variables:
                    [{ fromFieldPath: spec.claimRef.namespace }, { fromFieldPath: spec.claimRef.name }]
                  strategy: string
                  string: { fmt: "%s_%s" }
        resources:
          - name: role
            base:
              apiVersion: postgresql.leafward.dev/v1alpha1
              kind: Role
              spec:
                providerConfigRef: { name: shared }
                writeConnectionSecretToRef: { namespace: database-secrets }
            patches:
              - { type: PatchSet, patchSetName: named-after-the-claim }
              - { fromFieldPath: spec.connections, toFieldPath: spec.forProvider.connectionLimit }
              - fromFieldPath: metadata.name
                toFieldPath: spec.writeConnectionSecretToRef.name
                transforms: [{ type: string, string: { type: Format, fmt: "%s-role" } }]
            connectionDetails:
              - { name: host, type: FromConnectionSecretKey, fromConnectionSecretKey: host }
              - { name: port, type: FromConnectionSecretKey, fromConnectionSecretKey: port }
              - { name: username, type: FromConnectionSecretKey, fromConnectionSecretKey: username }
              - { name: password, type: FromConnectionSecretKey, fromConnectionSecretKey: password }
          - name: database
            base:
              apiVersion: postgresql.leafward.dev/v1alpha1
              kind: Database
              spec:
                providerConfigRef: { name: shared }
                forProvider:
                  ownerSelector: { matchControllerRef: true }
            patches:
              - { type: PatchSet, patchSetName: named-after-the-claim }
            connectionDetails:
              - { name: database, type: FromFieldPath, fromFieldPath: status.atProvider.name }
