# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deletionrecords.leafward.dev
spec:
  group: leafward.dev
  scope: Namespaced
  names:
    kind: DeletionRecord
    listKind: DeletionRecordList
    plural: deletionrecords
    singular: deletionrecord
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
                time:
                  type: string
                  format: date-time
                  description: When the first request was about to be sent.
                action:
                  type: string
                  enum:
                    - Teardown
                    - Prune
                    - Delete
                    - Release
                subject:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    uid:
                      type: string
                  required:
                    - apiVersion
                    - kind
                    - name
                    - uid
                  description: The composite that gave the resources up, or the one resource itself.
                claim:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                  required:
                    - apiVersion
                    - kind
                    - name
                cause:
                  type: object
                  properties:
                    reason:
                      type: string
                      enum:
                        - Deleted
                        - NamespaceDeleted
                        - Cascade
                        - GraceEnded
                        - OwnerGone
                        - Edited
                        - Approved
                        - Allowed
                        - Dropped
                        - Orphaned
                        - Released
                        - Retried
                    message:
                      type: string
                    object:
                      description: What was deleted, edited or annotated.
                      type: object
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                      required:
                        - apiVersion
                        - kind
                        - name
                    user:
                      description: Who asked, where the API server said so.
                      type: string
                    client:
                      description: The field manager that asked, where the API server said so.
                      type: string
                  required:
                    - reason
                    - message
                resources:
                  type: array
                  items:
                    type: object
                    properties:
                      apiVersion:
                        type: string
                      kind:
                        type: string
                      name:
                        type: string
                      namespace:
                        type: string
                      uid:
                        type: string
                      resource:
                        description: Its name in the Composition.
                        type: string
                      externalName:
                        type: string
                      fate:
                        type: string
                        enum:
                          - destroyed
                          - archived
                          - retained
                          - released
                          - removed
                      cause:
                        description: Set where it differs from the record's.
                        type: object
                        properties:
                          reason:
                            type: string
                            enum:
                              - Deleted
                              - NamespaceDeleted
                              - Cascade
                              - GraceEnded
                              - OwnerGone
                              - Edited
                              - Approved
                              - Allowed
                              - Dropped
                              - Orphaned
                              - Released
                              - Retried
                          message:
                            type: string
                          object:
                            description: What was deleted, edited or annotated.
                            type: object
                            properties:
                              apiVersion:
                                type: string
                              kind:
                                type: string
                              name:
                                type: string
                              namespace:
                                type: string
                            required:
                              - apiVersion
                              - kind
                              - name
                          user:
                            description: Who asked, where the API server said so.
                            type: string
                          client:
                            description: The field manager that asked, where the API server said so.
                            type: string
                        required:
                          - reason
                          - message
                    required:
                      - apiVersion
                      - kind
                      - name
                      - uid
                      - fate
              required:
                - time
                - action
                - subject
                - cause
                - resources
          required:
            - spec
          description: What Leafward destroyed, archived or let go for this namespace, and why. `leafward history` reads it.
      additionalPrinterColumns:
        - name: ACTION
          type: string
          jsonPath: .spec.action
        - name: KIND
          type: string
          jsonPath: .spec.subject.kind
        - name: SUBJECT
          type: string
          jsonPath: .spec.subject.name
        - name: CAUSE
          type: string
          jsonPath: .spec.cause.message
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
