apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xteams.example.org
spec:
  group: example.org
  names: { kind: XTeam, plural: xteams }
  claimNames: { kind: Team, plural: teams }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [members]
              properties:
                members:
                  type: array
                  items: { type: string, pattern: "^[a-z][a-z0-9-]*$" }
                role:
                  type: string
                  enum: [viewer, editor]
                  default: viewer
            status:
              type: object
              properties:
                accounts: { type: integer }
