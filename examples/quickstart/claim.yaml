# What a user of the platform writes.
apiVersion: example.org/v1
kind: App
metadata:
  name: shop
  namespace: default
spec:
  image: shop:1.4
  storageGB: 20
