# OpenTelemetry Operator: open-telemetry/opentelemetry-operator be8944414
# From internal/status/ and the types under apis/.

# Ready, which came in v0.154, means that the workload was applied. Its pods are counted in statusReplicas, as
# "ready/all", but those of a DaemonSet only from v0.125 on. A sidecar has no pods of its own. The operator writes
# nothing for an unmanaged collector, and the status says nothing of the target allocator.
opentelemetrycollectors.opentelemetry.io:
  exists_when: self.spec.managementState == "unmanaged"
  owned_workloads: true
  unless: [condition=Ready=False]
  for: ['jsonpath={.status.version}']
  until:
    - cel: >-
        self.spec.mode in ["sidecar", "daemonset"] ||
        (has(self.status.scale.replicas) ? self.status.scale.replicas : 0) >=
        (has(self.spec.replicas) ? self.spec.replicas : 1)
      says: it has {.status.scale.statusReplicas} pods ready, and asks for {.spec.replicas}
    - cel: >-
        self.spec.mode == "sidecar" || !has(self.status.scale.replicas) ||
        self.status.scale.statusReplicas.startsWith(string(self.status.scale.replicas) + "/")
      says: it has {.status.scale.statusReplicas} pods ready
  owned:
    - kind: daemonsets.apps
      when: self.spec.mode == "daemonset" && !(has(self.status.scale) && has(self.status.scale.replicas))
      says: it has no DaemonSet yet
    - kind: targetallocators.opentelemetry.io
      when: self.spec.targetAllocator.enabled
      optional: true

# Their status says nothing of their pods. It gets a version once they are applied, unless the spec names an image
# or is unmanaged.
targetallocators.opentelemetry.io: &versioned
  owned_workloads: true
  exists_when: self.spec.image != "" || self.spec.managementState == "unmanaged"
  for: ['jsonpath={.status.version}']
opampbridges.opentelemetry.io: *versioned

clusterobservabilities.opentelemetry.io: general
instrumentations.opentelemetry.io: exists
