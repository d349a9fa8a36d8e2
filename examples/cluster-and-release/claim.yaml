apiVersion: example.net/v1
kind: Platform
metadata:
  name: prod
  namespace: default
spec:
  chart: prometheus
