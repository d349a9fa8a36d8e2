apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: teams
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: XTeam }
  mode: Pipeline
  pipeline:
    - step: accounts
      functionRef: { name: function-accounts }
    - step: readiness
      functionRef: { name: function-auto-ready }
