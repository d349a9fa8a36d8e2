apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: { name: xshops.shop.database.example.org }
spec:
  group: shop.database.example.org
  names: { kind: XShop, plural: xshops }
  claimNames: { kind: Shop, plural: shops }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object, properties: { size: { type: string, enum: [small, large] } } }
            status: { type: object, properties: { subnetId: { type: string } } }
