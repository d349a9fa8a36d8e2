# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: usages.protection.crossplane.io
spec:
  group: protection.crossplane.io
  scope: Namespaced
  names:
    kind: Usage
    listKind: UsageList
    plural: usages
    singular: usage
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
                of:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    resourceRef:
                      type: object
                      properties:
                        name:
                          type: string
                        namespace:
                          type: string
                      required:
                        - name
                    resourceSelector:
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                        matchControllerRef:
                          type: boolean
                        namespace:
                          type: string
                  description: The resource that is in use, and cannot be deleted.
                  x-kubernetes-validations:
                    - rule: has(self.apiVersion) && has(self.kind)
                      message: apiVersion and kind must be set
                    - rule: has(self.resourceRef) || has(self.resourceSelector)
                      message: either a resource reference or a resource selector should be set.
                by:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    resourceRef:
                      type: object
                      properties:
                        name:
                          type: string
                      required:
                        - name
                    resourceSelector:
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                        matchControllerRef:
                          type: boolean
                  description: The resource that uses it.
                  x-kubernetes-validations:
                    - rule: has(self.apiVersion) && has(self.kind)
                      message: apiVersion and kind must be set
                    - rule: has(self.resourceRef) || has(self.resourceSelector)
                      message: either a resource reference or a resource selector should be set.
                reason:
                  type: string
                replayDeletion:
                  type: boolean
              required:
                - of
              x-kubernetes-validations:
                - rule: has(self.by) || has(self.reason)
                  message: either "spec.by" or "spec.reason" must be specified.
                - rule: has(self.by) || !(has(self.of.resourceRef) && has(self.of.resourceRef.__namespace__) || has(self.of.resourceSelector) && has(self.of.resourceSelector.__namespace__))
                  message: cross-namespace "spec.of" is not allowed without "spec.by" resource.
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
        - name: DETAILS
          type: string
          jsonPath: .metadata.annotations.crossplane\.io/usage-details
        - name: READY
          type: string
          jsonPath: .status.conditions[?(@.type=='Ready')].status
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
