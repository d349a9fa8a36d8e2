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
