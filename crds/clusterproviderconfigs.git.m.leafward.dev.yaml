# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterproviderconfigs.git.m.leafward.dev
spec:
  group: git.m.leafward.dev
  scope: Cluster
  names:
    kind: ClusterProviderConfig
    listKind: ClusterProviderConfigList
    plural: clusterproviderconfigs
    singular: clusterproviderconfig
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
                credentials:
                  type: object
                  properties:
                    source:
                      type: string
                      enum:
                        - Secret
                    secretRef:
                      type: object
                      properties:
                        namespace:
                          type: string
                          minLength: 1
                        name:
                          type: string
                          minLength: 1
                        key:
                          type: string
                          minLength: 1
                      required:
                        - namespace
                        - name
                        - key
                  required:
                    - source
                adoptUnmarked:
                  default: false
                  description: Lets a resource take over an existing thing that carries no ownership mark.
                  type: boolean
                adoptFromClusters:
                  description: Clusters that this one replaces. A resource takes over what its namesake marked there.
                  type: array
                  items:
                    type: string
                    pattern: ^([0-9a-f]{12}|legacy)$
                clusterName:
                  description: Starts every ownership mark, so that people can tell whose a thing is.
                  type: string
                  pattern: ^[a-z0-9.-]{1,63}$
                address:
                  type: string
                  pattern: ^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$
                  description: The URL of the service.
                caBundle:
                  description: PEM certificates to trust in place of the system's.
                  type: string
                type:
                  type: string
                  enum:
                    - GitLab
                    - Gitea
              required:
                - credentials
                - address
                - type
          required:
            - spec
          description: Where the resources of git.m.leafward.dev live, and the credentials to manage them with.
      additionalPrinterColumns:
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
