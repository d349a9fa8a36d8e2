apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: a-login-for-the-database
spec:
  files: [../api.yaml]
  given: ../claim.yaml
  statuses:
    role: {}
    database: { atProvider: { name: default_orders } }
  connectionDetails:
    role: { host: db.example.org, port: "5432", username: default_orders, password: made-up }
  expect:
    resources:
      role: { spec: { forProvider: { name: default_orders, connectionLimit: 10 } } }
    connectionDetails: { database: default_orders, username: default_orders, password: made-up }
    ready: true
