packages:
  - packages/*
  - e2e
  - bench
verifyDepsBeforeRun: install
allowBuilds:
  esbuild: false
  protobufjs: false
overrides:
  # Only the SDK's protocol messages are bundled. Version 5 of this asks for Node.js 22.
  "@crossplane-org/function-sdk-typescript>kubernetes-models": ^4.5.1
