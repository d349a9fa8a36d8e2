# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: configurations.pkg.crossplane.io
spec:
  group: pkg.crossplane.io
  scope: Cluster
  names:
    kind: Configuration
    listKind: ConfigurationList
    plural: configurations
    singular: configuration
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
                packagePullPolicy:
                  default: IfNotPresent
                  description: IfNotPresent, Always or Never.
                  type: string
                packagePullSecrets:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                ignoreCrossplaneConstraints:
                  default: false
                  type: boolean
                skipDependencyResolution:
                  default: false
                  type: boolean
                commonLabels:
                  type: object
                  additionalProperties:
                    type: string
                commonAnnotations:
                  type: object
                  additionalProperties:
                    type: string
                package:
                  type: string
                  description: "The image: HOST/REPOSITORY:TAG, or HOST/REPOSITORY@DIGEST."
                revisionActivationPolicy:
                  default: Automatic
                  description: Automatic or Manual.
                  type: string
                revisionHistoryLimit:
                  default: 1
                  description: How many old revisions are kept. 0 keeps all.
                  type: integer
                  format: int64
              required:
                - package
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
                blockers:
                  type: array
                  items:
                    type: object
                    properties:
                      resource:
                        type: string
                      kind:
                        type: string
                      name:
                        type: string
                      reason:
                        type: string
                      message:
                        type: string
                      since:
                        type: string
                        format: date-time
                    required:
                      - kind
                      - reason
                      - since
                  description: What this object is waiting for, root causes first.
                currentRevision:
                  type: string
                currentIdentifier:
                  type: string
                resolvedPackage:
                  type: string
                appliedImageConfigRefs:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      reason:
                        type: string
                    required:
                      - name
                      - reason
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: INSTALLED
          type: string
          jsonPath: .status.conditions[?(@.type=='Installed')].status
        - name: HEALTHY
          type: string
          jsonPath: .status.conditions[?(@.type=='Healthy')].status
        - name: PACKAGE
          type: string
          jsonPath: .spec.package
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
