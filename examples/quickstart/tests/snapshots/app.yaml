# Written by leafward test --update
---
apiVersion: example.org/v1
kind: XApp
metadata:
  name: shop
status:
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: WatchCircuitClosed
    status: "True"
    type: Responsive
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
---
apiVersion: example.org/v1
kind: XDatabase
metadata:
  annotations:
    crossplane.io/composition-resource-name: database
  generateName: shop-
  labels:
    crossplane.io/claim-name: shop
    crossplane.io/claim-namespace: default
    crossplane.io/composite: shop
  name: shop-4584c8d0523d
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: XApp
    name: shop
    uid: 1b0dc85e-913f-5925-9e76-a269606f5ce6
spec:
  namespace: default
  storageGB: 20
---
apiVersion: v1
data:
  username: YXBw
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: login
    leafward.dev/depends-on: volume
  labels:
    crossplane.io/claim-name: shop
    crossplane.io/claim-namespace: default
    crossplane.io/composite: shop
  name: shop-login
  namespace: default
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: XDatabase
    name: shop-4584c8d0523d
    uid: 30d49304-940f-59fe-baf3-2eff186acc62
---
apiVersion: v1
data:
  size: 20Gi
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: volume
  labels:
    crossplane.io/claim-name: shop
    crossplane.io/claim-namespace: default
    crossplane.io/composite: shop
  name: shop-volume
  namespace: default
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: XDatabase
    name: shop-4584c8d0523d
    uid: 30d49304-940f-59fe-baf3-2eff186acc62
---
apiVersion: v1
data:
  image: shop:1.4
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: server
    leafward.dev/depends-on: database
  labels:
    crossplane.io/claim-name: shop
    crossplane.io/claim-namespace: default
    crossplane.io/composite: shop
  name: shop-server
  namespace: default
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: XApp
    name: shop
    uid: 1b0dc85e-913f-5925-9e76-a269606f5ce6
