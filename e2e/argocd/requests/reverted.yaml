# What Argo CD sent. Record it again with: npx pnpm test:interop argocd --update
- - method: POST
    path: /apis/apiextensions.crossplane.io/v1/compositeresourcedefinitions
    body:
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: "-2"
          argocd.argoproj.io/tracking-id: ID:apiextensions.crossplane.io/CompositeResourceDefinition:ID/xapps.ID.example.org
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"apiextensions.crossplane.io/v1","kind":"CompositeResourceDefinition","metadata":{"annotations":{"argocd.argoproj.io/sync-wave":"-2","argocd.argoproj.io/tracking-id":"ID:apiextensions.crossplane.io/CompositeResourceDefinition:ID/xapps.ID.example.org","leafward.dev/argocd-tree":"true","leafward.dev/delete-grace":"24h"},"name":"xapps.ID.example.org"},"spec":{"claimNames":{"kind":"App","plural":"apps"},"group":"ID.example.org","names":{"kind":"XApp","plural":"xapps"},"versions":[{"name":"v1","referenceable":true,"schema":{"openAPIV3Schema":{"properties":{"spec":{"type":"object","x-kubernetes-preserve-unknown-fields":true},"status":{"type":"object","x-kubernetes-preserve-unknown-fields":true}},"type":"object"}},"served":true}]}}
          leafward.dev/argocd-tree: "true"
          leafward.dev/delete-grace: 24h
        name: xapps.ID.example.org
      spec:
        claimNames:
          kind: App
          plural: apps
        defaultCompositeDeletePolicy: Background
        defaultCompositionUpdatePolicy: Automatic
        group: ID.example.org
        names:
          kind: XApp
          plural: xapps
        scope: LegacyCluster
        versions:
          - name: v1
            referenceable: true
            schema:
              openAPIV3Schema:
                properties:
                  spec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  status:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
            served: true
  - method: POST
    path: /apis/apiextensions.crossplane.io/v1/compositions
    body:
      apiVersion: apiextensions.crossplane.io/v1
      kind: Composition
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: "-1"
          argocd.argoproj.io/tracking-id: ID:apiextensions.crossplane.io/Composition:ID/xapps.ID.example.org
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"apiextensions.crossplane.io/v1","kind":"Composition","metadata":{"annotations":{"argocd.argoproj.io/sync-wave":"-1","argocd.argoproj.io/tracking-id":"ID:apiextensions.crossplane.io/Composition:ID/xapps.ID.example.org"},"name":"xapps.ID.example.org"},"spec":{"compositeTypeRef":{"apiVersion":"ID.example.org/v1","kind":"XApp"},"mode":"Pipeline","pipeline":[{"functionRef":{"name":"function-patch-and-transform"},"input":{"apiVersion":"pt.fn.crossplane.io/v1beta1","kind":"Resources","resources":[{"base":{"apiVersion":"cloud.ID.example.org/v1","kind":"Thing","metadata":{},"spec":{"forProvider":{}}},"name":"network"},{"base":{"apiVersion":"cloud.ID.example.org/v1","kind":"Thing","metadata":{"annotations":{"leafward.dev/depends-on":"network"}},"spec":{"forProvider":{}}},"name":"server"}]},"step":"resources"}]}}
        name: xapps.ID.example.org
      spec:
        compositeTypeRef:
          apiVersion: ID.example.org/v1
          kind: XApp
        mode: Pipeline
        pipeline:
          - functionRef:
              name: function-patch-and-transform
            input:
              apiVersion: pt.fn.crossplane.io/v1beta1
              kind: Resources
              resources:
                - base:
                    apiVersion: cloud.ID.example.org/v1
                    kind: Thing
                    metadata: {}
                    spec:
                      forProvider: {}
                  name: network
                - base:
                    apiVersion: cloud.ID.example.org/v1
                    kind: Thing
                    metadata:
                      annotations:
                        leafward.dev/depends-on: network
                    spec:
                      forProvider: {}
                  name: server
            step: resources
  - method: POST
    path: /apis/ID.example.org/v1/namespaces/ID/apps
    body:
      apiVersion: ID.example.org/v1
      kind: App
      metadata:
        annotations:
          argocd.argoproj.io/tracking-id: ID:ID.example.org/App:ID/shop
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"ID.example.org/v1","kind":"App","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"ID:ID.example.org/App:ID/shop"},"name":"shop","namespace":"ID"},"spec":{"size":1}}
        name: shop
        namespace: ID
      spec:
        compositeDeletePolicy: Background
        size: 1
      status:
        observedGeneration: -1
- - method: DELETE
    path: /apis/ID.example.org/v1/namespaces/ID/apps/shop
    body:
      propagationPolicy: Foreground
- - method: POST
    path: /apis/ID.example.org/v1/namespaces/ID/apps
    body:
      apiVersion: ID.example.org/v1
      kind: App
      metadata:
        annotations:
          argocd.argoproj.io/tracking-id: ID:ID.example.org/App:ID/shop
          kubectl.kubernetes.io/last-applied-configuration: |
            {"apiVersion":"ID.example.org/v1","kind":"App","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"ID:ID.example.org/App:ID/shop"},"name":"shop","namespace":"ID"},"spec":{"size":1}}
        name: shop
        namespace: ID
      spec:
        compositeDeletePolicy: Background
        size: 1
      status:
        observedGeneration: -1
