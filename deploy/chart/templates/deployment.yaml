{{- range $shard := prepend .Values.shards "" }}
{{- with $ }}
{{- $name := trimSuffix "-" (printf "leafward-%s" $shard) }}
{{- $selector := dict "app.kubernetes.io/name" "leafward" "app.kubernetes.io/component" $name }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "leafward.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      labels: {{ merge (dict) $selector .Values.podLabels | toJson }}
      annotations: {{ merge (dict "kubectl.kubernetes.io/default-container" "leafward") .Values.podAnnotations | toJson }}
    spec:
      serviceAccountName: leafward
      # Only the controller gets the token: a function must not have its rights.
      automountServiceAccountToken: false
      # Else a Service named leafward-… would set LEAFWARD_… variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        {{- with .Values.runAsUser }}
        runAsUser: {{ int . }}
        runAsGroup: {{ int . }}
        {{- end }}
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: leafward
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - run
            - --leader-elect
            - --lease-namespace={{ .Release.Namespace }}
            - --log-format=json
            - --port={{ include "leafward.port" . }}
            - {{ printf "--bind-address=%s" .Values.bindAddress | quote }}
            {{- with $shard }}
            - --shard={{ . }}
            {{- end }}
            {{- with .Values.mode }}
            - --mode={{ . }}
            {{- end }}
            {{- with .Values.breakGlassGroup }}
            - {{ printf "--break-glass-group=%s" . | quote }}
            {{- end }}
            {{- if .Values.functionTlsSecret }}
            - --tls-dir=/var/run/secrets/functions
            {{- end }}
            {{- range $index, $function := .Values.functions }}
            - {{ printf "--function=%s=%s" $function.name (include "leafward.functionAddress" $index) | quote }}
            {{- end }}
            {{- range $flag, $value := .Values.settings }}
            {{- if not (kindIs "bool" $value) }}
            - {{ printf "--%s=%v" $flag $value | quote }}
            {{- else if $value }}
            - {{ printf "--%s" $flag | quote }}
            {{- end }}
            {{- end }}
          env: {{ toJson .Values.env }}
          ports:
            - { name: http, containerPort: {{ include "leafward.port" . }} }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 10
          resources: {{ toJson .Values.resources }}
          securityContext: {{- include "leafward.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - { name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true }
            {{- if .Values.functionTlsSecret }}
            - { name: function-tls, mountPath: /var/run/secrets/functions, readOnly: true }
            {{- end }}
        {{- range $index, $function := .Values.functions }}
        - name: {{ printf "function-%s" (trimPrefix "function-" $function.name) | replace "." "-" | trunc 63 | trimSuffix "-" }}
          image: {{ quote $function.image }}
          args: [--insecure, '--address={{ include "leafward.functionAddress" $index }}']
          env: {{ $function.env | default list | toJson }}
          resources: {{ $function.resources | default $.Values.resources | toJson }}
          securityContext: {{- include "leafward.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - { name: scratch-{{ $index }}, mountPath: /tmp }
        {{- end }}
      volumes:
        - name: token
          projected:
            sources:
              - serviceAccountToken: { path: token }
              - configMap: { name: kube-root-ca.crt, items: [{ key: ca.crt, path: ca.crt }] }
              - downwardAPI: { items: [{ path: namespace, fieldRef: { fieldPath: metadata.namespace } }] }
        {{- with .Values.functionTlsSecret }}
        - { name: function-tls, secret: { secretName: {{ quote . }} } }
        {{- end }}
        {{- range $index, $_ := .Values.functions }}
        - { name: scratch-{{ $index }}, emptyDir: {} }
        {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: {{ toJson $selector }} }
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      priorityClassName: {{ quote .Values.priorityClassName }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "leafward.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ toJson $selector }}
{{- end }}
{{- end }}
