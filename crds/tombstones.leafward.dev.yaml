# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tombstones.leafward.dev
spec:
  group: leafward.dev
  scope: Cluster
  names:
    kind: Tombstone
    listKind: TombstoneList
    plural: tombstones
    singular: tombstone
    categories:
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
                outcome:
                  type: string
                  enum:
                    - Archived
                    - Retained
                    - Released
                external:
                  type: object
                  properties:
                    name:
                      type: string
                    location:
                      type: object
                      additionalProperties:
                        type: string
                    owner:
                      type: string
                    wantedOwner:
                      type: string
                    service:
                      type: string
                    id:
                      type: string
                  required:
                    - name
                    - location
                    - owner
                resource:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                    annotations:
                      type: object
                      additionalProperties:
                        type: string
                    spec:
                      type: object
                      properties: {}
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                    - apiVersion
                    - kind
                    - name
                    - spec
                owners:
                  description: The composites that were deleted with it, nearest first.
                  type: array
                  items:
                    type: object
                    properties:
                      apiVersion:
                        type: string
                      kind:
                        type: string
                      name:
                        type: string
                      namespace:
                        type: string
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                      annotations:
                        type: object
                        additionalProperties:
                          type: string
                      spec:
                        type: object
                        properties: {}
                        x-kubernetes-preserve-unknown-fields: true
                      uid:
                        type: string
                    required:
                      - apiVersion
                      - kind
                      - name
                      - spec
                      - uid
              required:
                - outcome
                - resource
          required:
            - spec
          description: What was left of a deleted object, for `leafward restore`. Deleting it changes nothing in the service.
      additionalPrinterColumns:
        - name: KIND
          type: string
          jsonPath: .spec.resource.kind
        - name: RESOURCE
          type: string
          jsonPath: .spec.resource.name
        - name: OUTCOME
          type: string
          jsonPath: .spec.outcome
        - name: EXTERNAL-NAME
          type: string
          jsonPath: .spec.external.name
        - name: OWNER
          type: string
          jsonPath: .spec.external.owner
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
