packages:
  - packages/*
  - e2e
  - bench
verifyDepsBeforeRun: install
allowBuilds:
  esbuild: false
  protobufjs: false
patchedDependencies:
  # kubectl does not mind how a quoted string or a [list] is indented after its first line. And a fault in
  # a key that is a mapping would be reported at line 1.
  js-yaml@5.6.2: patches/js-yaml@5.6.2.patch
