image:
  # Build it from the Dockerfile, and push it where your nodes can pull it.
  repository: leafward
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One leads, and the others stand by.
replicas: 2

# Each name adds a Deployment for the XRDs labelled leafward.dev/shard: <name>.
shards: []

# standalone or beside. Required where Crossplane is or was installed.
mode: ""

# Members of this group pass every hold.
breakGlassGroup: leafward:break-glass

# Any other flag of `leafward run`, without its dashes: { log-level: debug, protect: all }
settings: {}

# Composition functions to run as sidecars. `name` is the functionRef.name of a pipeline step.
#   - name: function-go-templating
#     image: <the function's image>
#     resources: {}
#     env: []
functions: []

# A Secret with ca.crt, tls.crt and tls.key, to call functions that no package manager runs.
functionTlsSecret: ""

rbac:
  # Also take the rights that providers and platform teams have granted to Crossplane.
  aggregateCrossplaneRoles: true
  # Rights on further kinds that Compositions make, as the rules of a ClusterRole.
  extraRules: []

resources:
  requests: { cpu: 100m, memory: 256Mi }
  limits: { cpu: "2", memory: 1Gi }

# Health and metrics. Use '::' in an IPv6 cluster.
bindAddress: 0.0.0.0
# Defaults to 8080, or to 8090 with `functions`: a function takes 8080 for its own metrics.
port: null

monitoring:
  # These two need the Prometheus operator's CRDs.
  podMonitor: false
  prometheusRule: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  labels: {}

env: []
serviceAccountAnnotations: {}
podAnnotations: {}
podLabels: {}
# Set it to null on OpenShift, which assigns the user.
runAsUser: 65532
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
