apiVersion: leafward.dev/v1alpha1
kind: Test
metadata:
  name: the-text-is-stored
spec:
  files: [../platform.yaml]
  given: ../claim.yaml
  expect:
    resources:
      data: { metadata: { name: recipes }, data: { text: two eggs } }
    ready: true
