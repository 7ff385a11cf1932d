# Prometheus Operator: prometheus-operator/prometheus-operator 6adcebc50
# From pkg/apis/monitoring/v1/types.go, pkg/operator/statefulset_reporter.go and pkg/prometheus/operator.go.

# Available counts ready pods of any revision. While paused, the operator reports on a spec that it has not applied.
# After an edit, the conditions have the new generation a moment before the StatefulSet does.
prometheuses.monitoring.coreos.com: &workload
  owned_workloads: true
  unless: ['jsonpath={.spec.paused}=true']
  for: [condition=Reconciled, condition=Available]
  until: self.status.updatedReplicas == self.status.replicas
prometheusagents.monitoring.coreos.com: *workload
alertmanagers.monitoring.coreos.com: *workload
thanosrulers.monitoring.coreos.com: *workload

# These get a status only behind a feature gate, and only from the workloads that select them.
servicemonitors.monitoring.coreos.com: &configuration
  exists_when: '!has(self.status) || !has(self.status.bindings)'
  until: >-
    self.status.bindings.all(b, b.conditions.exists(c,
    c.type == "Accepted" && c.status == "True" && c.observedGeneration == self.metadata.generation))
  message: ['{.status.bindings[*].conditions[*].message}']
podmonitors.monitoring.coreos.com: *configuration
probes.monitoring.coreos.com: *configuration
scrapeconfigs.monitoring.coreos.com: *configuration
prometheusrules.monitoring.coreos.com: *configuration
alertmanagerconfigs.monitoring.coreos.com: *configuration
