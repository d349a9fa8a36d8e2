# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: claimanchors.leafward.dev
spec:
  group: leafward.dev
  scope: Namespaced
  names:
    kind: ClaimAnchor
    listKind: ClaimAnchorList
    plural: claimanchors
    singular: claimanchor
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
                claim:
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
                  required:
                    - apiVersion
                    - kind
                    - name
                    - uid
              required:
                - claim
          required:
            - spec
          description: Stands for a composite in the namespace of its claim, so that the garbage collector keeps a foreground delete of the claim open. Leafward makes and removes it.
      additionalPrinterColumns:
        - name: KIND
          type: string
          jsonPath: .spec.claim.kind
        - name: CLAIM
          type: string
          jsonPath: .spec.claim.name
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
