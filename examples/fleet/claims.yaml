apiVersion: fleet.example.org/v1
kind: Tenant
metadata:
  name: acme
spec:
  displayName: Acme Corporation
---
apiVersion: fleet.example.org/v1
kind: Cluster
metadata:
  name: prod
  labels:
    fleet.example.org/tenant: acme
spec:
  displayName: Production
---
apiVersion: fleet.example.org/v1
kind: Cluster
metadata:
  name: staging
  labels:
    fleet.example.org/tenant: acme
spec:
  displayName: Staging
