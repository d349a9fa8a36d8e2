# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: compositeresourcedefinitions.apiextensions.crossplane.io
spec:
  group: apiextensions.crossplane.io
  scope: Cluster
  names:
    kind: CompositeResourceDefinition
    listKind: CompositeResourceDefinitionList
    plural: compositeresourcedefinitions
    singular: compositeresourcedefinition
    shortNames:
      - xrd
      - xrds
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
                    singular:
                      type: string
                    listKind:
                      type: string
                    shortNames:
                      type: array
                      items:
                        type: string
                    categories:
                      type: array
                      items:
                        type: string
                  required:
                    - kind
                    - plural
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                scope:
                  default: LegacyCluster
                  type: string
                  enum:
                    - LegacyCluster
                    - Namespaced
                    - Cluster
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                claimNames:
                  type: object
                  properties:
                    kind:
                      type: string
                    plural:
                      type: string
                    singular:
                      type: string
                    listKind:
                      type: string
                    shortNames:
                      type: array
                      items:
                        type: string
                    categories:
                      type: array
                      items:
                        type: string
                  required:
                    - kind
                    - plural
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                connectionSecretKeys:
                  type: array
                  items:
                    type: string
                defaultCompositeDeletePolicy:
                  default: Background
                  type: string
                  enum:
                    - Background
                    - Foreground
                defaultCompositionUpdatePolicy:
                  default: Automatic
                  type: string
                  enum:
                    - Automatic
                    - Manual
                defaultCompositionRef:
                  type: object
                  properties:
                    name:
                      type: string
                  required:
                    - name
                enforcedCompositionRef:
                  type: object
                  properties:
                    name:
                      type: string
                  required:
                    - name
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                defaultCompositionRevisionSelector:
                  type: object
                  properties:
                    matchLabels:
                      type: object
                      additionalProperties:
                        type: string
                  required:
                    - matchLabels
                versions:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      served:
                        type: boolean
                      referenceable:
                        type: boolean
                      deprecated:
                        type: boolean
                      deprecationWarning:
                        type: string
                        maxLength: 256
                      schema:
                        type: object
                        properties:
                          openAPIV3Schema:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                      additionalPrinterColumns:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            type:
                              type: string
                            jsonPath:
                              type: string
                            description:
                              type: string
                            format:
                              type: string
                            priority:
                              type: integer
                          required:
                            - name
                            - type
                            - jsonPath
                      subresources:
                        type: object
                        properties:
                          scale:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                    required:
                      - name
                      - served
                      - referenceable
                conversion:
                  type: object
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                metadata:
                  type: object
                  properties:
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                    annotations:
                      type: object
                      additionalProperties:
                        type: string
              required:
                - group
                - names
                - versions
              x-kubernetes-validations:
                - rule: self.scope == 'LegacyCluster' || !has(self.claimNames)
                  message: Only LegacyCluster composite resources support claimNames
                - rule: self.scope == 'LegacyCluster' || !has(self.connectionSecretKeys)
                  message: Only LegacyCluster composite resources support connectionSecretKeys
                - rule: "!has(oldSelf.claimNames) || has(self.claimNames)"
                  message: claimNames cannot be removed once set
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
                controllers:
                  type: object
                  properties:
                    compositeResourceType:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                      required:
                        - apiVersion
                        - kind
                    compositeResourceClaimType:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                      required:
                        - apiVersion
                        - kind
          required:
            - spec
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: ESTABLISHED
          type: string
          jsonPath: .status.conditions[?(@.type=='Established')].status
        - name: OFFERED
          type: string
          jsonPath: .status.conditions[?(@.type=='Offered')].status
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
    - name: v2
      served: true
      storage: false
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
                    singular:
                      type: string
                    listKind:
                      type: string
                    shortNames:
                      type: array
                      items:
                        type: string
                    categories:
                      type: array
                      items:
                        type: string
                  required:
                    - kind
                    - plural
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                scope:
                  default: Namespaced
                  type: string
                  enum:
                    - LegacyCluster
                    - Namespaced
                    - Cluster
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                claimNames:
                  type: object
                  properties:
                    kind:
                      type: string
                    plural:
                      type: string
                    singular:
                      type: string
                    listKind:
                      type: string
                    shortNames:
                      type: array
                      items:
                        type: string
                    categories:
                      type: array
                      items:
                        type: string
                  required:
                    - kind
                    - plural
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                connectionSecretKeys:
                  type: array
                  items:
                    type: string
                defaultCompositeDeletePolicy:
                  default: Background
                  type: string
                  enum:
                    - Background
                    - Foreground
                defaultCompositionUpdatePolicy:
                  default: Automatic
                  type: string
                  enum:
                    - Automatic
                    - Manual
                defaultCompositionRef:
                  type: object
                  properties:
                    name:
                      type: string
                  required:
                    - name
                enforcedCompositionRef:
                  type: object
                  properties:
                    name:
                      type: string
                  required:
                    - name
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: Value is immutable
                defaultCompositionRevisionSelector:
                  type: object
                  properties:
                    matchLabels:
                      type: object
                      additionalProperties:
                        type: string
                  required:
                    - matchLabels
                versions:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      served:
                        type: boolean
                      referenceable:
                        type: boolean
                      deprecated:
                        type: boolean
                      deprecationWarning:
                        type: string
                        maxLength: 256
                      schema:
                        type: object
                        properties:
                          openAPIV3Schema:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                      additionalPrinterColumns:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            type:
                              type: string
                            jsonPath:
                              type: string
                            description:
                              type: string
                            format:
                              type: string
                            priority:
                              type: integer
                          required:
                            - name
                            - type
                            - jsonPath
                      subresources:
                        type: object
                        properties:
                          scale:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                    required:
                      - name
                      - served
                      - referenceable
                conversion:
                  type: object
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                metadata:
                  type: object
                  properties:
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                    annotations:
                      type: object
                      additionalProperties:
                        type: string
              required:
                - group
                - names
                - versions
              x-kubernetes-validations:
                - rule: self.scope == 'LegacyCluster' || !has(self.claimNames)
                  message: Only LegacyCluster composite resources support claimNames
                - rule: self.scope == 'LegacyCluster' || !has(self.connectionSecretKeys)
                  message: Only LegacyCluster composite resources support connectionSecretKeys
                - rule: "!has(oldSelf.claimNames) || has(self.claimNames)"
                  message: claimNames cannot be removed once set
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
                controllers:
                  type: object
                  properties:
                    compositeResourceType:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                      required:
                        - apiVersion
                        - kind
                    compositeResourceClaimType:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                      required:
                        - apiVersion
                        - kind
          required:
            - spec
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: ESTABLISHED
          type: string
          jsonPath: .status.conditions[?(@.type=='Established')].status
        - name: OFFERED
          type: string
          jsonPath: .status.conditions[?(@.type=='Offered')].status
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
