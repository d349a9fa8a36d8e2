# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: providerconfigs.vault.m.leafward.dev
spec:
  group: vault.m.leafward.dev
  scope: Namespaced
  names:
    kind: ProviderConfig
    listKind: ProviderConfigList
    plural: providerconfigs
    singular: providerconfig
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
                        name:
                          type: string
                          minLength: 1
                        key:
                          type: string
                          minLength: 1
                      required:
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
                namespace:
                  description: The Vault Enterprise namespace.
                  type: string
                kubernetesAuth:
                  description: Logs in with the credentials as a service account token. Without it they are a Vault token.
                  type: object
                  properties:
                    role:
                      type: string
                      minLength: 1
                    mount:
                      default: kubernetes
                      type: string
                  required:
                    - role
              required:
                - credentials
                - address
          required:
            - spec
          description: Where the resources of vault.m.leafward.dev live, and the credentials to manage them with.
      additionalPrinterColumns:
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
