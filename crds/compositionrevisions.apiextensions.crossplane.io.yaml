# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: compositionrevisions.apiextensions.crossplane.io
spec:
  group: apiextensions.crossplane.io
  scope: Cluster
  names:
    kind: CompositionRevision
    listKind: CompositionRevisionList
    plural: compositionrevisions
    singular: compositionrevision
    shortNames:
      - comprev
    categories:
      - crossplane
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                compositeTypeRef:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                  required:
                    - apiVersion
                    - kind
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                mode:
                  type: string
                  enum:
                    - Resources
                    - Pipeline
                pipeline:
                  maxItems: 99
                  type: array
                  items:
                    type: object
                    properties:
                      step:
                        type: string
                      functionRef:
                        type: object
                        properties:
                          name:
                            type: string
                        required:
                          - name
                      input:
                        type: object
                        properties: {}
                        x-kubernetes-preserve-unknown-fields: true
                      credentials:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            source:
                              type: string
                              enum:
                                - None
                                - Secret
                            secretRef:
                              type: object
                              properties:
                                namespace:
                                  type: string
                                name:
                                  type: string
                              required:
                                - namespace
                                - name
                          required:
                            - name
                            - source
                      requirements:
                        type: object
                        properties:
                          requiredResources:
                            type: array
                            items:
                              type: object
                              properties:
                                apiVersion:
                                  type: string
                                kind:
                                  type: string
                                requirementName:
                                  type: string
                                namespace:
                                  type: string
                                name:
                                  type: string
                                matchLabels:
                                  type: object
                                  additionalProperties:
                                    type: string
                              required:
                                - apiVersion
                                - kind
                                - requirementName
                          requiredSchemas:
                            type: array
                            items:
                              type: object
                              properties:
                                apiVersion:
                                  type: string
                                kind:
                                  type: string
                                requirementName:
                                  type: string
                              required:
                                - apiVersion
                                - kind
                                - requirementName
                    required:
                      - step
                      - functionRef
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - step
                resources:
                  type: array
                  items:
                    type: object
                    properties: {}
                    x-kubernetes-preserve-unknown-fields: true
                patchSets:
                  type: array
                  items:
                    type: object
                    properties: {}
                    x-kubernetes-preserve-unknown-fields: true
                environment:
                  type: object
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                writeConnectionSecretsToNamespace:
                  type: string
                publishConnectionDetailsWithStoreConfigRef:
                  type: object
                  properties:
                    name:
                      type: string
                  required:
                    - name
                revision:
                  type: integer
              required:
                - compositeTypeRef
                - revision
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
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: REVISION
          type: string
          jsonPath: .spec.revision
        - name: XR-KIND
          type: string
          jsonPath: .spec.compositeTypeRef.kind
        - name: XR-APIVERSION
          type: string
          jsonPath: .spec.compositeTypeRef.apiVersion
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
