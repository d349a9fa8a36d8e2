# A Store is a PostgreSQL database. It is dumped to the namespace's volume `backups` before it is deleted.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: stores.dump.example.org
spec:
  scope: Namespaced
  group: dump.example.org
  names: { kind: Store, plural: stores }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: stores.dump.example.org
spec:
  compositeTypeRef: { apiVersion: dump.example.org/v1, kind: Store }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          - name: named-after-the-store
            patches:
              - type: CombineFromComposite
                toFieldPath: spec.forProvider.name
                combine: &name
                  variables: [{ fromFieldPath: metadata.namespace }, { fromFieldPath: metadata.name }]
                  strategy: string
                  string: { fmt: "%s_%s" }
        resources:
          - name: role
            base:
              apiVersion: postgresql.m.leafward.dev/v1alpha1
              kind: Role
              spec:
                providerConfigRef: { kind: ClusterProviderConfig, name: stores }
            patches:
              - { type: PatchSet, patchSetName: named-after-the-store }
              - { fromFieldPath: metadata.name, toFieldPath: spec.writeConnectionSecretToRef.name }
          - name: database
            base:
              apiVersion: postgresql.m.leafward.dev/v1alpha1
              kind: Database
              metadata:
                annotations: { leafward.dev/depends-on: role }
              spec:
                providerConfigRef: { kind: ClusterProviderConfig, name: stores }
                forProvider:
                  ownerSelector: { matchControllerRef: true }
            patches:
              - { type: PatchSet, patchSetName: named-after-the-store }
          - name: backup
            base:
              apiVersion: batch/v1
              kind: Job
              metadata:
                annotations:
                  leafward.dev/before-delete: "true"
              spec:
                backoffLimit: 2
                template:
                  spec:
                    restartPolicy: Never
                    volumes:
                      - { name: backups, persistentVolumeClaim: { claimName: backups } }
                    containers:
                      - name: dump
                        image: postgres:18
                        command: [pg_dump, --file=/backups/$(POD).sql]
                        volumeMounts: [{ name: backups, mountPath: /backups }]
                        env:
                          - { name: PGHOST, valueFrom: { secretKeyRef: { key: host } } }
                          - { name: PGPORT, valueFrom: { secretKeyRef: { key: port } } }
                          - { name: PGUSER, valueFrom: { secretKeyRef: { key: username } } }
                          - { name: PGPASSWORD, valueFrom: { secretKeyRef: { key: password } } }
                          - { name: PGDATABASE }
                          - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            patches:
              - fromFieldPath: metadata.name
                toFieldPath: spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef.name
              - fromFieldPath: metadata.name
                toFieldPath: spec.template.spec.containers[0].env[1].valueFrom.secretKeyRef.name
              - fromFieldPath: metadata.name
                toFieldPath: spec.template.spec.containers[0].env[2].valueFrom.secretKeyRef.name
              - fromFieldPath: metadata.name
                toFieldPath: spec.template.spec.containers[0].env[3].valueFrom.secretKeyRef.name
              - type: CombineFromComposite
                toFieldPath: spec.template.spec.containers[0].env[4].value
                combine: *name
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: leafward:stores
  labels: { rbac.leafward.dev/aggregate-to-leafward: "true" }
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, patch, delete]
