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
      - pkgrev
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
                desiredState:
                  type: string
                  description: Active or Inactive.
                image:
                  type: string
                revision:
                  type: integer
                  format: int64
                runtimeConfigRef:
                  default:
                    name: default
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
                tlsServerSecretName:
                  type: string
                tlsClientSecretName:
                  type: string
              required:
                - desiredState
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
                objectRefs:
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
                      uid:
                        type: string
                    required:
                      - apiVersion
                      - kind
                      - name
                foundDependencies:
                  type: integer
                  format: int64
                installedDependencies:
                  type: integer
                  format: int64
                invalidDependencies:
                  type: integer
                  format: int64
                resolvedImage:
                  type: string
                capabilities:
                  type: array
                  items:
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
                tlsServerSecretName:
                  type: string
                tlsClientSecretName:
                  type: string
                endpoint:
                  type: string
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: HEALTHY
          type: string
          jsonPath: .status.conditions[?(@.type=='RevisionHealthy')].status
        - name: RUNTIME
          type: string
          jsonPath: .status.conditions[?(@.type=='RuntimeHealthy')].status
        - name: IMAGE
          type: string
          jsonPath: .spec.image
        - name: STATE
          type: string
          jsonPath: .spec.desiredState
        - name: REVISION
          type: string
          jsonPath: .spec.revision
          priority: 1
        - name: DEP-FOUND
          type: string
          jsonPath: .status.foundDependencies
          priority: 1
        - name: DEP-INSTALLED
          type: string
          jsonPath: .status.installedDependencies
          priority: 1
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
                desiredState:
                  type: string
                  description: Active or Inactive.
                image:
                  type: string
                revision:
                  type: integer
                  format: int64
                runtimeConfigRef:
                  default:
                    name: default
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
                tlsServerSecretName:
                  type: string
                tlsClientSecretName:
                  type: string
              required:
                - desiredState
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
                objectRefs:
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
                      uid:
                        type: string
                    required:
                      - apiVersion
                      - kind
                      - name
                foundDependencies:
                  type: integer
                  format: int64
                installedDependencies:
                  type: integer
                  format: int64
                invalidDependencies:
                  type: integer
                  format: int64
                resolvedImage:
                  type: string
                capabilities:
                  type: array
                  items:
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
                tlsServerSecretName:
                  type: string
                tlsClientSecretName:
                  type: string
                endpoint:
                  type: string
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: HEALTHY
          type: string
          jsonPath: .status.conditions[?(@.type=='RevisionHealthy')].status
        - name: RUNTIME
          type: string
          jsonPath: .status.conditions[?(@.type=='RuntimeHealthy')].status
        - name: IMAGE
          type: string
          jsonPath: .spec.image
        - name: STATE
          type: string
          jsonPath: .spec.desiredState
        - name: REVISION
          type: string
          jsonPath: .spec.revision
          priority: 1
        - name: DEP-FOUND
          type: string
          jsonPath: .status.foundDependencies
          priority: 1
        - name: DEP-INSTALLED
          type: string
          jsonPath: .status.installedDependencies
          priority: 1
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
