# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: releasedcomposites.leafward.dev
spec:
  group: leafward.dev
  scope: Namespaced
  names:
    kind: ReleasedComposite
    listKind: ReleasedCompositeList
    plural: releasedcomposites
    singular: releasedcomposite
    categories:
      - released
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
                composite:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    uid:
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
                    status:
                      type: object
                      properties: {}
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                    - apiVersion
                    - kind
                    - name
                    - uid
                  description: The composite that was deleted, as `leafward restore` would make it again.
                graceSeconds:
                  description: Counts from when the name is free. Without it, there is no deadline.
                  type: number
                resourceRefs:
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
                    required:
                      - apiVersion
                      - kind
                      - name
              required:
                - composite
                - resourceRefs
            status:
              type: object
              properties:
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
                observedGeneration:
                  default: -1
                  type: integer
                  format: int64
                leafwardState:
                  description: One word for a person. Programs should read the conditions.
                  type: string
          required:
            - spec
          description: Keeps the resources of a deleted composite running until its grace ends. Leafward makes and removes it. Deleting it ends the grace.
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: KIND
          type: string
          jsonPath: .spec.composite.kind
        - name: COMPOSITE
          type: string
          jsonPath: .spec.composite.name
        - name: DELETE-AFTER
          type: string
          jsonPath: .metadata.annotations.leafward\.dev/delete-after
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
