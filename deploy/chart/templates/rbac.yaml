apiVersion: v1
kind: ServiceAccount
metadata:
  name: leafward
  namespace: {{ .Release.Namespace }}
  labels: {{- include "leafward.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.serviceAccountAnnotations }}
---
# Leafward's own kinds, plus what XRDs, providers and platform teams grant through these labels.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: leafward
  labels: {{- include "leafward.labels" . | nindent 4 }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: { rbac.leafward.dev/aggregate-to-leafward: 'true' }
    {{- if .Values.rbac.aggregateCrossplaneRoles }}
    - matchLabels: { rbac.crossplane.io/aggregate-to-crossplane: 'true' }
    {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: leafward:core
  labels:
    {{- include "leafward.labels" . | nindent 4 }}
    rbac.leafward.dev/aggregate-to-leafward: 'true'
rules:
  - apiGroups:
      - leafward.dev
      - apiextensions.leafward.dev
      - git.leafward.dev
      - git.m.leafward.dev
      - postgresql.leafward.dev
      - postgresql.m.leafward.dev
      - vault.leafward.dev
      - vault.m.leafward.dev
      - apiextensions.crossplane.io
      - protection.crossplane.io
      - pkg.crossplane.io
    resources: ['*']
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    verbs: [get, list, watch, create, patch, delete]
  # This allows blockOwnerDeletion, and nothing else. Granted kind by kind, it would be refused for up to
  # 30 s after each new CRD, on clusters that enforce owner reference permissions.
  - apiGroups: ['*']
    resources: ['*/finalizers']
    verbs: [update]
  # Each XRD gets roles for kinds that nobody has rights on yet, which takes `escalate`.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    verbs: [get, list, watch, create, patch, delete, escalate]
  - apiGroups: ['']
    resources: [secrets, configmaps]
    verbs: [get, list, watch, create, patch, delete]
  # A namespace with something protected in it is held too.
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [get, list, watch, patch]
  # To find the protected ones. Leafward does the same for every other kind that it may list.
  - apiGroups: ['']
    resources: [persistentvolumeclaims]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
  {{- if ne .Values.mode "beside" }}
  # To stop if a Crossplane core runs.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [crossplane-leader-election-core]
    verbs: [list, watch]
  # The package manager, which also runs providers and functions.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: ['']
    resources: [services, serviceaccounts]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [update]
  # Each provider is bound to a role that is made for it, which takes `bind`.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    verbs: [bind]
  {{- end }}
  {{- range .Values.rbac.extraRules }}
  - {{ toJson . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: leafward
  labels: {{- include "leafward.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: leafward }
subjects:
  - { kind: ServiceAccount, name: leafward, namespace: {{ .Release.Namespace }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: leafward
  namespace: {{ .Release.Namespace }}
  labels: {{- include "leafward.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: leafward
  namespace: {{ .Release.Namespace }}
  labels: {{- include "leafward.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: leafward }
subjects:
  - { kind: ServiceAccount, name: leafward, namespace: {{ .Release.Namespace }} }
{{- range list "edit" "view" }}
---
# Bind this in a namespace, to let its users {{ . }} claims of every XRD.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: leafward-{{ . }}
  labels: {{- include "leafward.labels" $ | nindent 4 }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: { rbac.leafward.dev/aggregate-to-{{ . }}: 'true' }
{{- end }}
---
# `why` and `restore` of a deleted composite look for what keeps its resources.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: leafward:released-composites
  labels:
    {{- include "leafward.labels" . | nindent 4 }}
    rbac.leafward.dev/aggregate-to-edit: 'true'
    rbac.leafward.dev/aggregate-to-view: 'true'
rules:
  - apiGroups: [leafward.dev]
    resources: [releasedcomposites]
    verbs: [get, list, watch]
