apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: settings-and-a-login-for-each-user
spec:
  files: [../platform.yaml]
  given: ../claim.yaml
  expect:
    resources:
      settings: { data: { theme: dark, language: en } }
      login-build: { metadata: { name: payments-build }, data: { username: YnVpbGQ= } }
      login-deploy: { kind: Secret }
    status: { users: 2 }
