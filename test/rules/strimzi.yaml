kafkabridges.kafka.strimzi.io: &ready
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
kafkas.kafka.strimzi.io: &pods
  <<: *ready
  rolling with no edit:
    is: pending
    says: 1 of 2 pods are up to date
    status: *warned
    owns:
      [
        {
          resource: &set strimzipodsets.core.strimzi.io,
          kind: StrimziPodSet,
          spec: &two { pods: [{}, {}] },
          status: &rolling { observedGeneration: 1, pods: 2, readyPods: 2, currentPods: 1 },
        },
      ]
kafkaconnects.kafka.strimzi.io: *pods
kafkamirrormakers.kafka.strimzi.io: *ready
kafkatopics.kafka.strimzi.io:
  <<: *ready
  unmanaged on purpose:
    {
      is: ready,
      metadata: &unmanaged { annotations: { strimzi.io/managed: 'false' } },
      status: &left { observedGeneration: 1, conditions: [Unmanaged=True] },
    }
  unmanaged before the operator has seen it: { is: pending, metadata: *unmanaged }
  managed again a moment ago: { is: pending, status: *left }
  changing its replicas:
    {
      is: pending,
      says: its change to 3 replicas is ongoing,
      status:
        { observedGeneration: 1, conditions: [Ready=True], replicasChange: { state: ongoing, targetReplicas: 3 } },
    }
kafkausers.kafka.strimzi.io: *ready
kafkaconnectors.kafka.strimzi.io:
  running:
    {
      is: ready,
      spec: {},
      status:
        &running {
          observedGeneration: 1,
          conditions: [Ready=True],
          connectorStatus: { connector: { state: RUNNING } },
        },
    }
  unassigned:
    {
      is: pending,
      says: its connector is UNASSIGNED,
      spec: {},
      status:
        { observedGeneration: 1, conditions: [Ready=True], connectorStatus: { connector: { state: UNASSIGNED } } },
    }
  failing:
    {
      is: pending,
      spec: {},
      status: { observedGeneration: 1, conditions: [NotReady=True], connectorStatus: { connector: { state: FAILED } } },
    }
  paused as asked:
    {
      is: ready,
      spec: { state: paused },
      status:
        &paused { observedGeneration: 1, conditions: [Ready=True], connectorStatus: { connector: { state: PAUSED } } },
    }
  paused as asked on an old version: { is: ready, spec: { pause: true }, status: *paused }
  not stopped yet: { is: pending, says: RUNNING, spec: { state: stopped }, status: *running }
  not resumed yet: { is: pending, says: PAUSED, spec: {}, status: *paused }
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
  with an unassigned connector:
    {
      is: pending,
      says: UNASSIGNED,
      status: { observedGeneration: 1, conditions: [Ready=True], connectors: [{ connector: { state: UNASSIGNED } }] },
    }
kafkanodepools.kafka.strimzi.io:
  new: { is: pending, spec: { replicas: 2 } }
  in use:
    is: ready
    spec: { replicas: 2 }
    status: &pool { observedGeneration: 1, replicas: 2, nodeIds: [0, 1], conditions: [] }
    owns:
      &up [
        {
          resource: *set,
          kind: StrimziPodSet,
          spec: *two,
          status: { observedGeneration: 1, pods: 2, readyPods: 2, currentPods: 2 },
        },
      ]
  edited a moment ago: { is: pending, generation: 2, spec: { replicas: 2 }, status: *pool, owns: *up }
  counted before its StrimziPodSet is made: { is: pending, spec: { replicas: 2 }, status: *pool }
  counted before its StrimziPodSet has grown:
    {
      is: pending,
      says: does not have 5 pods yet,
      generation: 2,
      spec: { replicas: 5 },
      status: { observedGeneration: 2, replicas: 5 },
      owns: *up,
    }
  rolling:
    {
      is: pending,
      says: 1 of 2 pods are up to date,
      spec: { replicas: 2 },
      status: *pool,
      owns: [{ resource: *set, kind: StrimziPodSet, spec: *two, status: *rolling }],
    }
  emptied: { is: ready, spec: { replicas: 0 }, status: { observedGeneration: 1, replicas: 0 } }
  kept from shrinking: { is: pending, says: 'it has 2 nodes, not 1', spec: { replicas: 1 }, status: *pool, owns: *up }
  kept from giving up a role:
    {
      is: pending,
      says: keep the roles,
      spec: { replicas: 2, roles: [controller] },
      status: { observedGeneration: 1, replicas: 2, roles: [broker, controller] },
      owns: *up,
    }
kafkarebalances.kafka.strimzi.io:
  new: { is: pending }
  template: { is: ready, metadata: { annotations: { strimzi.io/rebalance-template: 'true' } } }
  waiting for approval:
    { is: pending, says: ProposalReady, status: { observedGeneration: 1, conditions: [ProposalReady=True] } }
  done: { is: ready, status: { observedGeneration: 1, conditions: [Ready=True] } }
  asked to refresh a moment ago:
    {
      is: pending,
      says: refresh,
      metadata: &refresh { annotations: { strimzi.io/rebalance: refresh } },
      status: { observedGeneration: 1, conditions: [Ready=True] },
    }
  asked to refresh while paused:
    {
      is: pending,
      says: ReconciliationPaused,
      metadata: *refresh,
      status: { observedGeneration: 1, conditions: [ReconciliationPaused=True] },
    }
strimzipodsets.core.strimzi.io:
  ready:
    { is: ready, spec: { pods: [{}, {}] }, status: { observedGeneration: 1, pods: 2, readyPods: 2, currentPods: 2 } }
  rolling:
    { is: pending, spec: { pods: [{}, {}] }, status: { observedGeneration: 1, pods: 2, readyPods: 2, currentPods: 1 } }
  refused a pod:
    {
      is: pending,
      says: exceeded quota,
      spec: *two,
      status:
        {
          observedGeneration: 1,
          pods: 0,
          readyPods: 0,
          currentPods: 0,
          conditions: [{ type: Error, status: 'true', message: exceeded quota }],
        },
    }
