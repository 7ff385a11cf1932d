# OpenTelemetry Operator: open-telemetry/opentelemetry-operator be8944414
# From internal/status/ and the types under apis/.

# Ready, which only recent versions write, means that the workload was applied. Its pods are counted in
# statusReplicas, as "ready/all". A sidecar has no pods of its own.
opentelemetrycollectors.opentelemetry.io:
  owned_workloads: true
  unless: [condition=Ready=False]
  for: ['jsonpath={.status.version}']
  until: >-
    self.spec.mode == "sidecar" ||
    (has(self.status.scale.replicas)
    ? self.status.scale.statusReplicas == string(self.status.scale.replicas) + "/" + string(self.status.scale.replicas) &&
    (self.spec.mode == "daemonset" || !has(self.spec.replicas) || self.status.scale.replicas >= self.spec.replicas)
    : self.spec.replicas == 0)
  message: ['{.status.scale.statusReplicas}']

# Their status says nothing of their pods. It gets a version once they are applied, unless the spec names an image.
targetallocators.opentelemetry.io: &versioned
  owned_workloads: true
  exists_when: has(self.spec.image) && self.spec.image != ""
  for: ['jsonpath={.status.version}']
opampbridges.opentelemetry.io: *versioned

clusterobservabilities.opentelemetry.io: general
instrumentations.opentelemetry.io: exists
