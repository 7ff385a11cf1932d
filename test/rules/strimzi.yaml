kafkas.kafka.strimzi.io: &ready
  new: { is: pending }
  working: { is: pending, says: Creating, status: { observedGeneration: 1, conditions: [NotReady=True:Creating] } }
  ready: { is: ready, status: &warned { observedGeneration: 1, conditions: [Warning=True, Ready=True] } }
  edited a moment ago: { is: pending, generation: 2, status: *warned }
  paused:
    {
      is: pending,
      says: ReconciliationPaused,
      status: { observedGeneration: 1, conditions: [ReconciliationPaused=True] },
    }
kafkabridges.kafka.strimzi.io: *ready
kafkaconnects.kafka.strimzi.io: *ready
kafkamirrormakers.kafka.strimzi.io: *ready
kafkatopics.kafka.strimzi.io: *ready
kafkausers.kafka.strimzi.io: *ready
kafkaconnectors.kafka.strimzi.io:
  running:
    {
      is: ready,
      status: { observedGeneration: 1, conditions: [Ready=True], connectorStatus: { connector: { state: RUNNING } } },
    }
  unassigned:
    {
      is: pending,
      status:
        { observedGeneration: 1, conditions: [Ready=True], connectorStatus: { connector: { state: UNASSIGNED } } },
    }
  failing:
    {
      is: pending,
      status: { observedGeneration: 1, conditions: [NotReady=True], connectorStatus: { connector: { state: FAILED } } },
    }
kafkamirrormaker2s.kafka.strimzi.io:
  running:
    {
      is: ready,
      status: { observedGeneration: 1, conditions: [Ready=True], connectors: [{ tasks: [{ state: RUNNING }] }] },
    }
  with a failed task:
    {
      is: pending,
      status: { observedGeneration: 1, conditions: [Ready=True], connectors: [{ tasks: [{ state: FAILED }] }] },
    }
kafkanodepools.kafka.strimzi.io:
  new: { is: pending, spec: { replicas: 2 } }
  in use:
    {
      is: ready,
      spec: { replicas: 2 },
      status: &pool { observedGeneration: 1, replicas: 2, nodeIds: [0, 1], conditions: [] },
    }
  edited a moment ago: { is: pending, generation: 2, spec: { replicas: 2 }, status: *pool }
  kept from shrinking: { is: pending, spec: { replicas: 1 }, status: *pool }
kafkarebalances.kafka.strimzi.io:
  new: { is: pending }
  template: { is: ready, metadata: { annotations: { strimzi.io/rebalance-template: 'true' } } }
  waiting for approval:
    { is: pending, says: ProposalReady, status: { observedGeneration: 1, conditions: [ProposalReady=True] } }
  done: { is: ready, status: { observedGeneration: 1, conditions: [Ready=True] } }
strimzipodsets.core.strimzi.io:
  ready:
    { is: ready, spec: { pods: [{}, {}] }, status: { observedGeneration: 1, pods: 2, readyPods: 2, currentPods: 2 } }
  rolling:
    { is: pending, spec: { pods: [{}, {}] }, status: { observedGeneration: 1, pods: 2, readyPods: 2, currentPods: 1 } }
