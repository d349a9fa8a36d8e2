apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: { name: xshopnetworks.shop.database.example.org }
spec:
  group: shop.database.example.org
  names: { kind: XShopNetwork, plural: xshopnetworks }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object, properties: { cidr: { type: string } } }
            status: { type: object, properties: { subnetId: { type: string } } }
