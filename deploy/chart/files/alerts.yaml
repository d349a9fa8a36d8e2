groups:
  - name: leafward
    rules:
      - alert: LeafwardHasNoLeader
        expr: max by (shard) (leafward_leader) == 0 or absent(leafward_leader)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No Leafward process is running the controllers.
          description: Nothing is composed or torn down, and holds stay in force. Look at the pods' logs.
      - alert: LeafwardDeletionNeedsAttention
        expr: leafward_blocked_deletion_age_seconds{reason!~"Deleting|DependentsRemain|NotReady"} > 900
        labels: { severity: warning }
        annotations:
          summary: "The deletion of {{ $labels.kind }} {{ $labels.name }} is blocked: {{ $labels.reason }}."
          description: "Run: leafward why {{ $labels.kind }}/{{ $labels.name }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}"
      - alert: LeafwardDeletionIsSlow
        expr: leafward_blocked_deletion_age_seconds{reason=~"Deleting|DependentsRemain|NotReady"} > 7200
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.name }} has been deleting for over two hours."
          description: "Run: leafward why {{ $labels.kind }}/{{ $labels.name }}{{ with $labels.object_namespace }} -n {{ . }}{{ end }}"
      - alert: LeafwardClaimsAreBlocked
        expr: sum by (kind, reason) (leafward_blocked_claims{reason!="Paused"}) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} of {{ $labels.kind }} are blocked: {{ $labels.reason }}."
          description: "They may still show as Ready. For the root cause, run: leafward status -A"
      - alert: LeafwardRolloutIsHalted
        expr: leafward_rollout_phase{phase="Halted"} == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The rollout of Composition {{ $labels.composition }} is halted.
          description: "Run: leafward rollout status composition/{{ $labels.composition }}"
      - alert: LeafwardRolloutIsLeftOpen
        expr: leafward_rollout_phase{phase=~"Paused|Undone"} == 1
        for: 1d
        labels: { severity: info }
        annotations:
          summary: "The composites of Composition {{ $labels.composition }} do not follow its latest edit: {{ $labels.phase }}."
          description: "Run: leafward rollout status --no-watch composition/{{ $labels.composition }}"
      - alert: LeafwardReconcilesFail
        expr: |
          sum by (shard, controller) (rate(leafward_reconcile_seconds_count{outcome="error"}[10m]))
            / sum by (shard, controller) (rate(leafward_reconcile_seconds_count[10m])) > 0.5
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Most reconciles of the {{ $labels.controller }} controller fail.
          description: The log names each object and cause, and so does that object's Synced condition.
      - alert: LeafwardFallsBehind
        expr: min_over_time(leafward_queue_depth[15m]) > 100
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The queue of the {{ $labels.controller }} controller does not drain.
          description: Look for 429 in leafward_api_requests_total and for slow functions, or add a shard.
      - alert: LeafwardCompositesStayReleased
        expr: leafward_released_composites > 0
        for: 7d
        labels: { severity: info }
        annotations:
          summary: "{{ $value }} of {{ $labels.kind }} run with no claim."
          description: "List them with: kubectl get {{ $labels.kind }} -l leafward.dev/released, and those that were deleted with: kubectl get released -A"
