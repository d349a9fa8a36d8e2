apiVersion: snapshot.example.org/v1
kind: Disk
metadata:
  name: uploads
spec:
  size: 1Gi
