# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kvsecrets.vault.m.leafward.dev
spec:
  group: vault.m.leafward.dev
  scope: Namespaced
  names:
    kind: KVSecret
    listKind: KVSecretList
    plural: kvsecrets
    singular: kvsecret
    categories:
      - managed
      - leafward
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                deletionPolicy:
                  default: Archive
                  description: What deleting this object does to the external thing. Orphan means Retain.
                  type: string
                  enum:
                    - Archive
                    - Delete
                    - Retain
                    - Orphan
                managementPolicies:
                  default:
                    - "*"
                  description: What Leafward may do to the external thing. An empty list pauses the object.
                  type: array
                  items:
                    type: string
                    enum:
                      - "*"
                      - Observe
                      - Create
                      - Update
                      - Delete
                      - LateInitialize
                providerConfigRef:
                  default:
                    kind: ClusterProviderConfig
                    name: default
                  type: object
                  properties:
                    name:
                      type: string
                    kind:
                      type: string
                      enum:
                        - ProviderConfig
                        - ClusterProviderConfig
                  required:
                    - name
                    - kind
                writeConnectionSecretToRef:
                  type: object
                  properties:
                    name:
                      type: string
                      minLength: 1
                  required:
                    - name
                forProvider:
                  default: {}
                  type: object
                  properties:
                    mount:
                      default: secret
                      description: Where the KV version 2 engine is mounted.
                      type: string
                      minLength: 1
                    path:
                      description: "The path within the mount. Default: the external name."
                      type: string
                      minLength: 1
                    generate:
                      description: Keys that get a random value if they have none.
                      type: array
                      items:
                        type: string
                        pattern: ^[-._a-zA-Z0-9]+$
                    dataSecretRef:
                      description: A Secret whose keys and values are copied.
                      type: object
                      properties:
                        name:
                          type: string
                          minLength: 1
                      required:
                        - name
            status:
              default: {}
              type: object
              properties:
                observedGeneration:
                  default: -1
                  type: integer
                  format: int64
                conditions:
                  type: array
                  items:
                    type: object
                    properties:
                      lastTransitionTime:
                        type: string
                        format: date-time
                      reason:
                        type: string
                      status:
                        type: string
                      type:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                        format: int64
                    required:
                      - lastTransitionTime
                      - reason
                      - status
                      - type
                  description: Conditions of the resource.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                blockers:
                  type: array
                  items:
                    type: object
                    properties:
                      resource:
                        type: string
                      kind:
                        type: string
                      name:
                        type: string
                      reason:
                        type: string
                      message:
                        type: string
                      since:
                        type: string
                        format: date-time
                    required:
                      - kind
                      - reason
                      - since
                  description: What this object is waiting for, root causes first.
                atProvider:
                  type: object
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                canArchive:
                  default: true
                  description: Whether this kind has an archive. Without one, the policy Archive retains.
                  type: boolean
                lastRetry:
                  description: The request of `leafward retry` that was served last.
                  type: string
          required:
            - spec
          description: A secret in Vault's KV version 2 engine. Keys that others add to it are kept.
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: SYNCED
          type: string
          jsonPath: .status.conditions[?(@.type=='Synced')].status
        - name: READY
          type: string
          jsonPath: .status.conditions[?(@.type=='Ready')].status
        - name: EXTERNAL-NAME
          type: string
          jsonPath: .metadata.annotations.crossplane\.io/external-name
        - name: POLICY
          type: string
          jsonPath: .spec.deletionPolicy
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
