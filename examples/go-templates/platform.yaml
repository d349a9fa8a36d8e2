apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xworkspaces.example.org
spec:
  group: example.org
  names: { kind: XWorkspace, plural: xworkspaces }
  claimNames: { kind: Workspace, plural: workspaces }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [users]
              properties:
                users:
                  type: array
                  items: { type: string, pattern: "^[a-z][a-z0-9-]*$" }
                settings:
                  type: object
                  additionalProperties: { type: string }
            status:
              type: object
              properties:
                users: { type: integer }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: workspaces
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: XWorkspace }
  mode: Pipeline
  pipeline:
    - step: render
      functionRef: { name: function-go-templating }
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $claim := $xr.spec.claimRef }}
            {{- $defaults := dict "theme" "light" "language" "en" }}
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata:
              name: {{ $claim.name }}-settings
              namespace: {{ $claim.namespace }}
              annotations:
                {{ setResourceNameAnnotation "settings" }}
            data:
              {{- mergeOverwrite $defaults $xr.spec.settings | toYaml | nindent 2 }}

            {{- range $user := $xr.spec.users }}
            {{- $name := print "login-" $user }}
            {{- /* A password is drawn once, and from then on read back from its Secret. */}}
            {{- $kept := getComposedResource $ $name | dig "data" "password" "" }}
            ---
            apiVersion: v1
            kind: Secret
            metadata:
              name: {{ $claim.name }}-{{ $user }}
              namespace: {{ $claim.namespace }}
              annotations:
                {{ setResourceNameAnnotation $name }}
            data:
              username: {{ $user | b64enc | quote }}
              password: {{ $kept | default (randAlphaNum 24 | b64enc) | quote }}
            {{- end }}
            ---
            apiVersion: {{ $xr.apiVersion }}
            kind: {{ $xr.kind }}
            status:
              users: {{ len $xr.spec.users }}
    - step: readiness
      functionRef: { name: function-auto-ready }
