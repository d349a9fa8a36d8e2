# Needs --function function-accounts=FILE, with the compiled function.ts: see the README.
apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: an-account-for-each-member
spec:
  files: [../xrd.yaml, ../composition.yaml]
  given: ../claim.yaml
  expect:
    resources:
      account-build: { metadata: { labels: { role: viewer } } }
      account-deploy: { kind: ServiceAccount }
    status: { accounts: 2 }
