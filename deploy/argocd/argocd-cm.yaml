# Health checks for Argo CD. Put your XRDs' API groups at the bottom, then merge this into argocd-cm:
#   kubectl -n argocd patch configmap argocd-cm --patch-file argocd-cm.yaml
# That replaces the key below, so add to this file what the key holds already.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  labels:
    app.kubernetes.io/part-of: argocd
data:
  # Wildcards work in this key only.
  resource.customizations: |
    "*.leafward.dev/*": &leafward
      health.lua: |
        local spec, status = obj.spec or {}, obj.status or {}
        local conditions = {}
        for _, condition in ipairs(status.conditions or {}) do
          conditions[condition.type] = condition
        end
        local function is(name, value)
          return conditions[name] ~= nil and conditions[name].status == value
        end
        local function health(code, name, fallback)
          local condition = conditions[name] or {}
          return { status = code, message = condition.message or fallback or condition.reason }
        end

        -- Argo CD 3 answers this itself, with a fixed text.
        if obj.metadata.deletionTimestamp then
          return health("Progressing", "Ready", "Being deleted")
        end
        if is("Synced", "False") and conditions.Synced.reason == "ReconcilePaused" then
          return health("Suspended", "Synced")
        end
        if status.observedGeneration and status.observedGeneration ~= obj.metadata.generation then
          return health("Progressing", "Blocked", "Waiting for the latest spec to be acted on")
        end
        if is("Synced", "False") then
          return health("Degraded", "Synced")
        end

        -- Providers report errors as a matter of course while one resource waits for another to be made.
        for _, blocker in ipairs(status.blockers or {}) do
          if blocker.reason == "Error" or (blocker.reason == "ProviderError" and is("Ready", "True")) then
            return health("Degraded", "Blocked")
          end
        end

        local awaited = {}
        if obj.kind == "CompositeResourceDefinition" then
          awaited = { "Established", spec.claimNames and "Offered" }
        elseif conditions.Ready or status.observedGeneration or spec.compositeDeletePolicy
            or spec.compositionUpdatePolicy or spec.crossplane or spec.forProvider then
          awaited = { "Ready" }
        end
        for _, name in ipairs(awaited) do
          if not is(name, "True") then
            return health("Progressing", conditions.Blocked and "Blocked" or name, "Waiting to be " .. name)
          end
        end
        return health("Healthy", "Blocked")
    # Argo CD's own check calls a new XRD healthy before its CRDs exist.
    apiextensions.crossplane.io/CompositeResourceDefinition: *leafward
    # A Composition has no status, so Leafward reports a staged rollout in its annotations.
    apiextensions.crossplane.io/Composition:
      health.lua: |
        local annotations = obj.metadata.annotations or {}
        local phase = annotations["leafward.dev/rollout-phase"]
        if phase == nil then
          return { status = "Healthy" }
        end
        if tonumber(annotations["leafward.dev/rollout-generation"]) ~= obj.metadata.generation then
          return { status = "Progressing", message = "Waiting for the rollout of the latest edit to begin" }
        end
        local codes = { Complete = "Healthy", Paused = "Suspended", Halted = "Degraded", Undone = "Degraded" }
        return { status = codes[phase] or "Progressing", message = annotations["leafward.dev/rollout-message"] }

    # Yours. The first form is one group, and the second is every group below it.
    "example.org/*": *leafward
    "*.example.org/*": *leafward
