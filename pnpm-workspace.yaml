packages:
  - packages/*
  - e2e
  - bench
verifyDepsBeforeRun: install
allowBuilds:
  esbuild: false
  protobufjs: false
