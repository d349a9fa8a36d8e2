# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: managedresourcedefinitions.apiextensions.crossplane.io
spec:
  group: apiextensions.crossplane.io
  scope: Cluster
  names:
    kind: ManagedResourceDefinition
    listKind: ManagedResourceDefinitionList
    plural: managedresourcedefinitions
    singular: managedresourcedefinition
    shortNames:
      - mrd
      - mrds
    categories:
      - crossplane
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
                group:
                  type: string
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                names:
                  type: object
                  properties:
                    kind:
                      type: string
                    plural:
                      type: string
                  required:
                    - kind
                    - plural
                  x-kubernetes-preserve-unknown-fields: true
                scope:
                  default: Namespaced
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                  type: string
                  enum:
                    - Namespaced
                    - Cluster
                versions:
                  type: array
                  items:
                    type: object
                    properties: {}
                    x-kubernetes-preserve-unknown-fields: true
                conversion:
                  type: object
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                preserveUnknownFields:
                  type: boolean
                connectionDetails:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      description:
                        type: string
                    required:
                      - name
                      - description
                state:
                  default: Inactive
                  x-kubernetes-validations:
                    - rule: self == oldSelf || oldSelf != 'Active'
                      message: state cannot be changed once it becomes Active
                  type: string
                  enum:
                    - Active
                    - Inactive
              required:
                - group
                - names
                - versions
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
          required:
            - spec
          description: One of a provider's kinds. It has a CRD once it is Active.
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: STATE
          type: string
          jsonPath: .spec.state
        - name: ESTABLISHED
          type: string
          jsonPath: .status.conditions[?(@.type=='Established')].status
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
