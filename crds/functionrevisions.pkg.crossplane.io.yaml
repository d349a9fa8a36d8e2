# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: functionrevisions.pkg.crossplane.io
spec:
  group: pkg.crossplane.io
  scope: Cluster
  names:
    kind: FunctionRevision
    listKind: FunctionRevisionList
    plural: functionrevisions
    singular: functionrevision
    categories:
      - crossplane
      - pkg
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
                desiredState:
                  type: string
              required:
                - desiredState
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties:
                endpoint:
                  type: string
              x-kubernetes-preserve-unknown-fields: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: ENDPOINT
          type: string
          jsonPath: .status.endpoint
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
