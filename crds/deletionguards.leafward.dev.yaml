# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deletionguards.leafward.dev
spec:
  group: leafward.dev
  scope: Cluster
  names:
    kind: DeletionGuard
    listKind: DeletionGuardList
    plural: deletionguards
    singular: deletionguard
    shortNames:
      - guard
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
                subject:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    namespace:
                      type: string
                    name:
                      type: string
                      minLength: 1
                  required:
                    - apiVersion
                    - kind
                    - name
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                dependents:
                  minItems: 1
                  maxItems: 64
                  type: array
                  items:
                    type: object
                    properties:
                      apiVersion:
                        type: string
                      kind:
                        type: string
                      namespace:
                        type: string
                      selector:
                        type: object
                        properties:
                          matchLabels:
                            type: object
                            additionalProperties:
                              type: string
                          matchExpressions:
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
                                  type: array
                                  items:
                                    type: string
                              required:
                                - key
                                - operator
                    required:
                      - apiVersion
                      - kind
                strategy:
                  default: Blocking
                  description: Blocking waits until users have deleted the dependents. Cascading deletes them.
                  type: string
                  enum:
                    - Blocking
                    - Cascading
              required:
                - subject
                - dependents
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
          required:
            - spec
          description: Keeps a subject until the objects that depend on it, which it does not own, are gone.
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: KIND
          type: string
          jsonPath: .spec.subject.kind
        - name: SUBJECT
          type: string
          jsonPath: .spec.subject.name
        - name: STRATEGY
          type: string
          jsonPath: .spec.strategy
        - name: READY
          type: string
          jsonPath: .status.conditions[?(@.type=='Ready')].status
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
