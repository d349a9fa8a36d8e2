apiVersion: modules.example.org/v1
kind: Module
metadata:
  name: messaging
spec:
  strategy: Blocking
