# RabbitMQ: rabbitmq/cluster-operator 06cda8e8
# From internal/status and the controller, and the controllers of rabbitmq/messaging-topology-operator e736e2d.

# The operator writes the new generation if the StatefulSet looks rolled out, as it does just after it was updated.
# A cluster that is scaled to zero has nothing to be ready.
# NoWarnings is left out: it is False for as little as a memory request that differs from the limit.
rabbitmqclusters.rabbitmq.com:
  exists_when: >-
    self.spec.replicas == 0 &&
    self.status.conditions.exists(c, c.type == "AllReplicasReady" && c.reason == "ScaledToZero")
  # observedGeneration moves only on success. It is compared only for a cluster that says it is reconciled, so that
  # the pods of any other are followed to their causes.
  observed_generation: '{.metadata.generation}'
  observed_when:
    cel: >-
      !self.status.conditions.exists(c, c.type == "ReconcileSuccess" && c.status == "True") ||
      self.status.observedGeneration == self.metadata.generation
    says: it was reconciled at generation {.status.observedGeneration}, and is at generation {.metadata.generation}
  owned_workloads: true
  unless:
    - cel: self.metadata.labels["rabbitmq.com/pauseReconciliation"] == "true"
      says: its reconciliation is paused
    - condition=ReconcileSuccess=False
  for: [condition=AllReplicasReady, condition=ClusterAvailable, condition=ReconcileSuccess]

bindings.rabbitmq.com: general
exchanges.rabbitmq.com: general
federations.rabbitmq.com: general
operatorpolicies.rabbitmq.com: general
permissions.rabbitmq.com: general
policies.rabbitmq.com: general
queues.rabbitmq.com: general
schemareplications.rabbitmq.com: general
shovels.rabbitmq.com: general
superstreams.rabbitmq.com: general
topicpermissions.rabbitmq.com: general
users.rabbitmq.com: general
vhosts.rabbitmq.com: general
