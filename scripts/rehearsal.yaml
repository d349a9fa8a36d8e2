# What the build renders before it stores the bytecode: one of each common thing.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xbuckets.example.org
spec:
  group: example.org
  names: { kind: XBucket, plural: xbuckets }
  claimNames: { kind: Bucket, plural: buckets }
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
              properties:
                region: { type: string, default: eu-west-1 }
                size: { type: integer }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: buckets
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: XBucket }
  patchSets:
    - name: common
      patches:
        - fromFieldPath: metadata.labels
          policy: { mergeOptions: { keepMapValues: true } }
  resources:
    - name: bucket
      base:
        apiVersion: cloud.example.org/v1
        kind: Bucket
        spec:
          forProvider:
            public: false
            ports: [80, "443", "a: b"]
            policy: |
              {"Version": "2012-10-17"}
      patches:
        - { type: PatchSet, patchSetName: common }
        - fromFieldPath: spec.region
          toFieldPath: spec.forProvider.zones[0]
          transforms:
            - { type: string, string: { type: Regexp, regexp: { match: '^([a-z]+)-.*\d$', group: 1 } } }
            - { type: map, map: { eu: europe } }
            - { type: string, string: { fmt: "%s-a" } }
        - fromFieldPath: spec.size
          toFieldPath: spec.forProvider.size
          transforms:
            - { type: math, math: { multiply: 1024 } }
            - { type: convert, convert: { toType: string } }
        - type: CombineFromComposite
          combine:
            variables: [{ fromFieldPath: metadata.name }, { fromFieldPath: spec.region }]
            strategy: string
            string: { fmt: "%s-%s" }
          toFieldPath: metadata.annotations[crossplane.io/external-name]
        - { type: ToCompositeFieldPath, fromFieldPath: status.atProvider.id, toFieldPath: status.id }
      connectionDetails: [{ fromConnectionSecretKey: endpoint }]
      readinessChecks: [{ type: None }]
    - name: later
      base: { apiVersion: cloud.example.org/v1, kind: Policy }
      patches:
        - { fromFieldPath: status.id, toFieldPath: spec.bucket, policy: { fromFieldPath: Required } }
---
apiVersion: example.org/v1
kind: Bucket
metadata:
  name: photos
spec:
  size: 2
