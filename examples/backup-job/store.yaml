apiVersion: dump.example.org/v1
kind: Store
metadata:
  name: orders
spec: {}
