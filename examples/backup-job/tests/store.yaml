apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: the-database-is-dumped-before-it-goes
spec:
  files: [../platform.yaml]
  given:
    apiVersion: dump.example.org/v1
    kind: Store
    metadata: { name: orders, namespace: shop }
    spec: {}
  expect:
    resources:
      database: { spec: { forProvider: { name: shop_orders } } }
      backup:
        spec:
          template:
            spec:
              containers:
                - env:
                    - { valueFrom: { secretKeyRef: { name: orders } } }
                    - { valueFrom: { secretKeyRef: { name: orders } } }
                    - { valueFrom: { secretKeyRef: { name: orders } } }
                    - { valueFrom: { secretKeyRef: { name: orders } } }
                    - { name: PGDATABASE, value: shop_orders }
                    - { name: POD }
    deleteOrder: [backup, database, role]
