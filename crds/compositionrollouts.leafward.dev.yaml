# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: compositionrollouts.leafward.dev
spec:
  group: leafward.dev
  scope: Cluster
  names:
    kind: CompositionRollout
    listKind: CompositionRolloutList
    plural: compositionrollouts
    singular: compositionrollout
    categories:
      - leafward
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
                paused:
                  type: boolean
                rollouts:
                  type: array
                  items:
                    type: object
                    properties:
                      revision:
                        type: string
                      number:
                        type: integer
                        description: A revision that a revert brings back has a new number, and a new rollout.
                      from:
                        type: array
                        items:
                          type: string
                        description: The revisions that were known to work. New composites start on them, and undo returns to them.
                      phase:
                        type: string
                        enum:
                          - Progressing
                          - Halted
                          - Complete
                          - Undone
                          - Superseded
                      stages:
                        type: array
                        items:
                          type: string
                      stage:
                        type: integer
                        description: Counts from 1. It is 0 before the first stage, and if none was needed.
                      size:
                        type: integer
                        description: How many composites have the revision at the end of this stage.
                      moved:
                        type: integer
                        description: How many composites have the revision. After an undo, how many are not back yet.
                      total:
                        type: integer
                      admitted:
                        type: array
                        items:
                          type: string
                        description: The composites that may move now, and have not yet.
                      failures:
                        type: array
                        items:
                          type: object
                          properties:
                            composite:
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
                            reason:
                              type: string
                            message:
                              type: string
                            since:
                              type: string
                              format: date-time
                            hasLeft:
                              description: "It cannot recover: it is gone, paused, pinned or on another revision."
                              type: boolean
                          required:
                            - composite
                            - reason
                            - message
                            - since
                        description: The latest of the failures that halt it.
                      message:
                        description: What it waits for.
                        type: string
                      startedAt:
                        type: string
                        format: date-time
                      stageStartedAt:
                        type: string
                        format: date-time
                      admittedAt:
                        type: string
                        format: date-time
                      judgedSince:
                        type: string
                        format: date-time
                        description: A fault that began before this is not held against the revision.
                      skipsFailed:
                        description: This stage may end although none of its composites is healthy.
                        type: boolean
                      healthySince:
                        type: string
                        format: date-time
                      endedAt:
                        type: string
                        format: date-time
                    required:
                      - revision
                      - number
                      - from
                      - phase
                      - stages
                      - stage
                      - size
                      - moved
                      - total
                      - admitted
                      - failures
                      - startedAt
                      - stageStartedAt
                      - admittedAt
                      - judgedSince
                  description: The latest first.
              required:
                - rollouts
          required:
            - spec
          description: The rollouts of the Composition that has the same name. Leafward makes it, and `leafward rollout` steers it.
      additionalPrinterColumns:
        - name: REVISION
          type: integer
          jsonPath: .spec.rollouts[0].number
        - name: PHASE
          type: string
          jsonPath: .spec.rollouts[0].phase
        - name: MOVED
          type: integer
          jsonPath: .spec.rollouts[0].moved
        - name: TOTAL
          type: integer
          jsonPath: .spec.rollouts[0].total
        - name: PAUSED
          type: boolean
          jsonPath: .spec.paused
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
