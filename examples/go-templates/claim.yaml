apiVersion: example.org/v1
kind: Workspace
metadata:
  name: payments
spec:
  users: [build, deploy]
  settings:
    theme: dark
