# The server. Change the address, and make the Secret:
#   kubectl create secret generic postgres --from-literal=password=...
apiVersion: postgresql.m.leafward.dev/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: stores
spec:
  host: 127.0.0.1
  port: 5432
  username: leafward
  sslMode: disable # Only for a server on this machine. The default is verify-full.
  credentials:
    source: Secret
    secretRef: { namespace: default, name: postgres, key: password }
