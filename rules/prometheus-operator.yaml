# Prometheus Operator: prometheus-operator/prometheus-operator 6adcebc50
# From pkg/apis/monitoring/v1/types.go, pkg/operator/statefulset_reporter.go and pkg/prometheus/operator.go.

# Available counts ready pods of any revision. While paused, the operator reports on a spec that it has not applied.
# After an edit, the conditions have the new generation a moment before the StatefulSet does.
prometheuses.monitoring.coreos.com: &workload
  owned_workloads: true
  unless: ['jsonpath={.spec.paused}=true']
  for: [condition=Reconciled, condition=Available]
  until: &updated
    cel: self.status.updatedReplicas == self.status.replicas
    says: '{.status.updatedReplicas} of {.status.replicas} pods are updated'
alertmanagers.monitoring.coreos.com: *workload
thanosrulers.monitoring.coreos.com: *workload

# The status looks only for StatefulSets, so an agent that runs as a DaemonSet is never Available.
prometheusagents.monitoring.coreos.com:
  owned_workloads: true
  unless: ['jsonpath={.spec.paused}=true']
  for: [condition=Reconciled]
  until:
    - cel: >-
        has(self.spec.mode) && self.spec.mode == "DaemonSet" ||
        self.status.conditions.exists(c, c.type == "Available" && c.status == "True")
      says: it is not available
      reason: '{.status.conditions[?(@.type=="Available")].reason}'
    - *updated
  owned:
    - kind: daemonsets.apps
      when: self.spec.mode == "DaemonSet"
      says: it has no DaemonSet yet
  message: ['{.status.conditions[?(@.type=="Available")].message}']

# These get a status only behind a feature gate, and only from the workloads that select them.
servicemonitors.monitoring.coreos.com: &configuration
  exists_when: '!has(self.status) || !has(self.status.bindings)'
  until:
    cel: self.status.bindings.all(b, b.conditions.exists(c, c.type == "Accepted" && c.status == "True"))
    says: a workload that selects it has not accepted it
  message: ['{.status.bindings[*].conditions[*].message}']
podmonitors.monitoring.coreos.com: *configuration
probes.monitoring.coreos.com: *configuration
scrapeconfigs.monitoring.coreos.com: *configuration
prometheusrules.monitoring.coreos.com: *configuration
alertmanagerconfigs.monitoring.coreos.com: *configuration
