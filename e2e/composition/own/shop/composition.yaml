# A database in a nested network. Nothing declares an order: it shows only in a selector and a copied ID.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: { name: shop }
spec:
  compositeTypeRef: { apiVersion: shop.database.example.org/v1, kind: XShop }
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: network
            base:
              { apiVersion: shop.database.example.org/v1, kind: XShopNetwork, spec: { cidr: 10.0.0.0/16 } }
            patches:
              - { type: ToCompositeFieldPath, fromFieldPath: status.subnetId, toFieldPath: status.subnetId }
          - name: subnet-group
            base: { apiVersion: rds.shop.aws.upbound.io/v1, kind: SubnetGroup, spec: { forProvider: {} } }
            patches:
              - type: FromCompositeFieldPath
                fromFieldPath: status.subnetId
                toFieldPath: spec.forProvider.subnetIds[0]
                policy: { fromFieldPath: Required }
          - name: database
            base:
              apiVersion: rds.shop.aws.upbound.io/v1
              kind: Instance
              spec: { forProvider: { dbSubnetGroupNameSelector: { matchControllerRef: true } } }
            patches:
              - type: FromCompositeFieldPath
                fromFieldPath: spec.size
                toFieldPath: spec.forProvider.storageGiB
                transforms: [{ type: map, map: { small: 20, large: 200 } }]
