# Strimzi: strimzi/strimzi-kafka-operator 8541da1e33
# From api/, the assembly operators of cluster-operator/, and topic-operator/.

# Most kinds report trouble with NotReady=True in place of Ready. Conditions of the type Warning do not count.
kafkabridges.kafka.strimzi.io: &ready
  observed_generation: &observed '{.status.observedGeneration}'
  unless: &troubles [condition=NotReady, condition=ReconciliationPaused]
  for: [condition=Ready]
kafkamirrormakers.kafka.strimzi.io: *ready
kafkausers.kafka.strimzi.io: *ready

# The status is written when a reconcile ends, so Ready stays while the operator rolls the pods for a reason other than
# an edit. The pods of a Kafka with node pools belong to the pools, and the Kafka stays Ready while one of them changes.
kafkas.kafka.strimzi.io: &pods
  observed_generation: *observed
  unless: *troubles
  for: [condition=Ready]
  owned: &sets [{ kind: strimzipodsets.core.strimzi.io, optional: true }]
kafkaconnects.kafka.strimzi.io: *pods

# A pool has no Ready condition. Its status says which nodes it was given, and is written before its StrimziPodSet.
# The operator keeps the old replicas and roles while a broker that would go still has partitions.
kafkanodepools.kafka.strimzi.io:
  observed_generation: *observed
  until:
    - cel: self.status.replicas == self.spec.replicas
      says: it has {.status.replicas} nodes, not {.spec.replicas}
    - cel: '!has(self.status.roles) || self.status.roles.all(role, role in self.spec.roles)'
      says: its nodes keep the roles {.status.roles[*]}
  owned:
    - kind: strimzipodsets.core.strimzi.io
      when: self.spec.replicas > 0
      where: size(owned.spec.pods) == self.spec.replicas
      says: its StrimziPodSet does not have {.spec.replicas} pods yet

strimzipodsets.core.strimzi.io:
  observed_generation: *observed
  unless: [condition=Error]
  until:
    - cel: self.status.readyPods == size(self.spec.pods)
      says: '{.status.readyPods} of {.status.pods} pods are ready'
    - cel: self.status.currentPods == size(self.spec.pods)
      says: '{.status.currentPods} of {.status.pods} pods are up to date'

# A topic that the operator is told to leave alone has Unmanaged in place of Ready. A topic is Ready while Cruise Control
# changes its number of replicas.
kafkatopics.kafka.strimzi.io:
  exists_when: >-
    self.metadata.annotations["strimzi.io/managed"] == "false" &&
    self.status.conditions.exists(c, c.type == "Unmanaged")
  observed_generation: *observed
  unless:
    - condition=NotReady
    - condition=ReconciliationPaused
    - cel: has(self.status.replicasChange)
      says: its change to {.status.replicasChange.targetReplicas} replicas is {.status.replicasChange.state}
  for: [condition=Ready]
  message: ['{.status.replicasChange.message}']

# Ready only says that the connector and its tasks have not failed, and not that it is in the state that is asked for.
# Versions before 1.0 also take spec.pause.
kafkaconnectors.kafka.strimzi.io:
  observed_generation: *observed
  unless: *troubles
  for: [condition=Ready]
  until:
    cel: >-
      self.status.connectorStatus.connector.state ==
      (has(self.spec.state) ? self.spec.state.upperAscii() : has(self.spec.pause) && self.spec.pause ? "PAUSED" : "RUNNING")
    says: its connector is {.status.connectorStatus.connector.state}

# Ready does not look at a connector that is unassigned or restarting, nor at the tasks.
kafkamirrormaker2s.kafka.strimzi.io:
  observed_generation: *observed
  unless:
    - condition=NotReady
    - condition=ReconciliationPaused
    - cel: self.status.connectors.exists(c, c.connector.state in ["UNASSIGNED", "RESTARTING"])
      says: its connectors are {.status.connectors[*].connector.state}
  for: [condition=Ready]
  until:
    cel: >-
      !has(self.status.connectors) ||
      self.status.connectors.all(c, !has(c.tasks) || c.tasks.all(task, task.state != "FAILED"))
    says: a task of one of its connectors has failed
  owned: *sets

# A template is never run. Any other rebalance has one condition, its state. The operator removes the annotation that
# asks for a new proposal when it takes that up.
kafkarebalances.kafka.strimzi.io:
  exists_when: self.metadata.annotations["strimzi.io/rebalance-template"] == "true"
  observed_when:
    cel: >-
      !has(self.metadata.annotations) || !("strimzi.io/rebalance" in self.metadata.annotations) ||
      self.metadata.annotations["strimzi.io/rebalance"] != "refresh" ||
      !self.status.conditions.exists(c, c.type == "Ready")
    says: the operator has not taken up its refresh yet
  unless: *troubles
  for: [condition=Ready]
