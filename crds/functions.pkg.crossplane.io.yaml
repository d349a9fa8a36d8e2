# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: functions.pkg.crossplane.io
spec:
  group: pkg.crossplane.io
  scope: Cluster
  names:
    kind: Function
    listKind: FunctionList
    plural: functions
    singular: function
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
                package:
                  type: string
              required:
                - package
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties: {}
              x-kubernetes-preserve-unknown-fields: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: PACKAGE
          type: string
          jsonPath: .spec.package
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
    - name: v1beta1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                package:
                  type: string
              required:
                - package
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties: {}
              x-kubernetes-preserve-unknown-fields: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: PACKAGE
          type: string
          jsonPath: .spec.package
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
