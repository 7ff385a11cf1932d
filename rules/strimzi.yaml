# Strimzi: strimzi/strimzi-kafka-operator 8541da1e33
# From api/, the assembly operators of cluster-operator/, and topic-operator/.

# Most kinds report trouble with NotReady=True in place of Ready. Conditions of the type Warning do not count.
kafkas.kafka.strimzi.io: &ready
  observed_generation: &observed '{.status.observedGeneration}'
  unless: &troubles [condition=NotReady, condition=ReconciliationPaused]
  for: [condition=Ready]
kafkabridges.kafka.strimzi.io: *ready
kafkaconnects.kafka.strimzi.io: *ready
kafkamirrormakers.kafka.strimzi.io: *ready
kafkatopics.kafka.strimzi.io: *ready
kafkausers.kafka.strimzi.io: *ready

# Ready does not look at a connector that is unassigned or restarting, nor at the tasks of MirrorMaker's connectors.
kafkaconnectors.kafka.strimzi.io:
  observed_generation: *observed
  unless: *troubles
  for: [condition=Ready]
  until: self.status.connectorStatus.connector.state in ["RUNNING", "PAUSED", "STOPPED"]
kafkamirrormaker2s.kafka.strimzi.io:
  observed_generation: *observed
  unless: *troubles
  for: [condition=Ready]
  until: >-
    !has(self.status.connectors) ||
    self.status.connectors.all(c, !has(c.tasks) || c.tasks.all(task, task.state != "FAILED"))

# A pool has no Ready condition. Its status says which nodes it was given, and its Kafka says whether they run.
kafkanodepools.kafka.strimzi.io:
  observed_generation: *observed
  until: self.status.replicas == self.spec.replicas

# A template is never run. Any other rebalance has one condition, its state.
kafkarebalances.kafka.strimzi.io:
  exists_when: self.metadata.annotations["strimzi.io/rebalance-template"] == "true"
  unless: *troubles
  for: [condition=Ready]

strimzipodsets.core.strimzi.io:
  observed_generation: *observed
  until: self.status.readyPods == size(self.spec.pods) && self.status.currentPods == size(self.spec.pods)
