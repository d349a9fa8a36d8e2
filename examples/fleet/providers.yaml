# Where repositories and secrets live. Change the addresses, and make the two Secrets:
#   kubectl create secret generic gitea --from-literal=token=...
#   kubectl create secret generic vault --from-literal=token=...
apiVersion: git.leafward.dev/v1alpha1
kind: ProviderConfig
metadata:
  name: fleet
spec:
  type: Gitea
  address: http://127.0.0.1:3000
  credentials:
    source: Secret
    secretRef: { namespace: default, name: gitea, key: token }
---
apiVersion: vault.leafward.dev/v1alpha1
kind: ProviderConfig
metadata:
  name: fleet
spec:
  address: http://127.0.0.1:8200
  credentials:
    source: Secret
    secretRef: { namespace: default, name: vault, key: token }
