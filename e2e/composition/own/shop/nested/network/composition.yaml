apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: { name: shop-network }
spec:
  compositeTypeRef: { apiVersion: shop.database.example.org/v1, kind: XShopNetwork }
  resources:
    - name: vpc
      base: { apiVersion: ec2.shop.aws.upbound.io/v1, kind: VPC, spec: { forProvider: {} } }
      patches:
        - { fromFieldPath: spec.cidr, toFieldPath: spec.forProvider.cidrBlock }
    - name: subnet
      base:
        apiVersion: ec2.shop.aws.upbound.io/v1
        kind: Subnet
        spec: { forProvider: { vpcIdSelector: { matchControllerRef: true } } }
      patches:
        - { type: ToCompositeFieldPath, fromFieldPath: status.atProvider.id, toFieldPath: status.subnetId }
