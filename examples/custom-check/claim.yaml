apiVersion: checks.example.org/v1
kind: Site
metadata:
  name: storefront
spec:
  tier: production
