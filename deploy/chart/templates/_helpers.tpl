{{/* Names are fixed: a cluster has one Leafward, since its CRDs and policies are cluster-wide. */}}
{{- define "leafward.labels" -}}
app.kubernetes.io/name: leafward
app.kubernetes.io/instance: {{ .Release.Name }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "leafward.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: { drop: [ALL] }
{{- end }}

{{- define "leafward.functionAddress" -}}
127.0.0.1:{{ add 9443 . }}
{{- end }}

{{/* Containers share the pod's ports. Crossplane's Go functions serve metrics on 8080, with no flag to move them. */}}
{{- define "leafward.port" -}}
{{- $sidecars := len .Values.functions }}
{{- $port := int (.Values.port | default (ternary 8090 8080 (gt $sidecars 0))) }}
{{- if and $sidecars (or (eq $port 8080) (and (ge $port 9443) (lt $port (add 9443 $sidecars)))) }}
{{- fail (printf "port: a function's sidecar listens on %d; set port to null, or to another number" $port) }}
{{- end }}
{{- $port }}
{{- end }}
