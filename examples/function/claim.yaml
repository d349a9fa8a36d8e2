apiVersion: example.org/v1
kind: Team
metadata:
  name: payments
spec:
  members: [build, deploy]
