# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: holdledgers.leafward.dev
spec:
  group: leafward.dev
  scope: Cluster
  names:
    kind: HoldLedger
    listKind: HoldLedgerList
    plural: holdledgers
    singular: holdledger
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
                kinds:
                  type: array
                  items:
                    type: object
                    properties:
                      apiVersion:
                        type: string
                      kind:
                        type: string
                      mark:
                        type: string
                        enum:
                          - owned
                          - held
                    required:
                      - apiVersion
                      - kind
                      - mark
              required:
                - kinds
          required:
            - spec
          description: The kinds on which Leafward has put holds, so that after a restart it finds those whose reason has vanished. Leafward keeps it.
      additionalPrinterColumns:
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
