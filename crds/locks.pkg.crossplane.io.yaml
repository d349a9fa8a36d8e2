# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: locks.pkg.crossplane.io
spec:
  group: pkg.crossplane.io
  scope: Cluster
  names:
    kind: Lock
    listKind: LockList
    plural: locks
    singular: lock
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            packages:
              type: array
              items:
                type: object
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  type:
                    type: string
                    enum:
                      - Configuration
                      - Provider
                      - Function
                  name:
                    type: string
                  source:
                    type: string
                  version:
                    type: string
                  dependencies:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        type:
                          type: string
                          enum:
                            - Configuration
                            - Provider
                            - Function
                        package:
                          type: string
                        constraints:
                          type: string
                      required:
                        - package
                        - constraints
                required:
                  - name
                  - source
                  - version
                  - dependencies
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
          description: Lists the active revision of each package, and what it depends on.
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
