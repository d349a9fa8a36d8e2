apiVersion: shop.database.example.org/v1
kind: Shop
metadata: { name: orders, namespace: default }
spec: { size: small }
