# Generated from the zod schemas by: npx pnpm crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: providerconfigs.postgresql.m.leafward.dev
spec:
  group: postgresql.m.leafward.dev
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
                host:
                  type: string
                  pattern: ^[^/@\s]+$
                port:
                  default: 5432
                  type: integer
                  minimum: 1
                  maximum: 65535
                username:
                  type: string
                  minLength: 1
                  description: A role with CREATEDB and CREATEROLE. The credentials are its password.
                database:
                  default: postgres
                  description: The database that Leafward connects to.
                  type: string
                  minLength: 1
                sslMode:
                  default: verify-full
                  type: string
                  enum:
                    - verify-full
                    - verify-ca
                    - require
                    - disable
                caBundle:
                  description: PEM certificates to trust in place of the system's.
                  type: string
              required:
                - credentials
                - host
                - username
          required:
            - spec
          description: Where the resources of postgresql.m.leafward.dev live, and the credentials to manage them with.
      additionalPrinterColumns:
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
