# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: imageconfigs.pkg.crossplane.io
spec:
  group: pkg.crossplane.io
  scope: Cluster
  names:
    kind: ImageConfig
    listKind: ImageConfigList
    plural: imageconfigs
    singular: imageconfig
    categories:
      - crossplane
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                matchImages:
                  minItems: 1
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        default: Prefix
                        type: string
                        enum:
                          - Prefix
                      prefix:
                        type: string
                    required:
                      - prefix
                rewriteImage:
                  type: object
                  properties:
                    prefix:
                      type: string
                  required:
                    - prefix
                registry:
                  type: object
                  properties:
                    authentication:
                      type: object
                      properties:
                        pullSecretRef:
                          type: object
                          properties:
                            name:
                              type: string
                          required:
                            - name
                      required:
                        - pullSecretRef
                runtime:
                  type: object
                  properties:
                    configRef:
                      type: object
                      properties:
                        apiVersion:
                          default: pkg.crossplane.io/v1beta1
                          type: string
                        kind:
                          default: DeploymentRuntimeConfig
                          type: string
                        name:
                          type: string
                      required:
                        - name
                verification:
                  type: object
                  properties:
                    provider:
                      type: string
                      enum:
                        - Cosign
                    cosign:
                      type: object
                      properties: {}
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                    - provider
              required:
                - matchImages
          description: Says how the packages whose names begin with a prefix are pulled and run.
      additionalPrinterColumns:
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
