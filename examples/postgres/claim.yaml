apiVersion: data.example.org/v1
kind: AppDatabase
metadata:
  name: orders
spec:
  connections: 10
  writeConnectionSecretToRef:
    name: orders-login
