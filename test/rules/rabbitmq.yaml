rabbitmqclusters.rabbitmq.com:
  new: { is: pending }
  working:
    {
      is: pending,
      says: NotAllPodsReady,
      status:
        {
          observedGeneration: 1,
          conditions: [AllReplicasReady=False:NotAllPodsReady, ClusterAvailable=True, ReconcileSuccess=True],
        },
    }
  ready:
    {
      is: ready,
      status:
        &ready {
          observedGeneration: 1,
          conditions: [AllReplicasReady=True, ClusterAvailable=True, NoWarnings=False, ReconcileSuccess=True],
        },
    }
  edited a moment ago: { is: pending, says: StaleStatus, generation: 2, status: *ready }
  refused an edit:
    {
      is: pending,
      says: UnsupportedOperation,
      generation: 2,
      status:
        {
          observedGeneration: 1,
          conditions: [AllReplicasReady=True, ClusterAvailable=True, ReconcileSuccess=False:UnsupportedOperation],
        },
    }
  misconfigured:
    {
      is: pending,
      says: TLSError,
      status:
        {
          observedGeneration: 1,
          conditions: [AllReplicasReady=True, ClusterAvailable=True, ReconcileSuccess=False:TLSError],
        },
    }
  reconciled before its pods are replaced: { is: pending, pods: down, status: *ready }
  paused:
    {
      is: pending,
      says: its reconciliation is paused,
      metadata: { labels: { rabbitmq.com/pauseReconciliation: 'true' } },
      status: *ready,
    }
  scaled to zero a moment ago: { is: pending, generation: 2, spec: { replicas: 0 }, status: *ready }
  scaled to zero:
    {
      is: ready,
      spec: { replicas: 0 },
      status:
        &zero {
          observedGeneration: 1,
          conditions: [AllReplicasReady=False:ScaledToZero, ClusterAvailable=False, ReconcileSuccess=True],
        },
    }
  scaled up from zero a moment ago: { is: pending, generation: 2, spec: { replicas: 3 }, status: *zero }
bindings.rabbitmq.com: &topology
  new: { is: pending }
  ready: { is: ready, status: &declared { observedGeneration: 1, conditions: [Ready=True] } }
  edited a moment ago: { is: pending, generation: 2, status: *declared }
  refused: { is: pending, status: { conditions: [Ready=False] } }
exchanges.rabbitmq.com: *topology
federations.rabbitmq.com: *topology
operatorpolicies.rabbitmq.com: *topology
permissions.rabbitmq.com: *topology
policies.rabbitmq.com: *topology
queues.rabbitmq.com: *topology
schemareplications.rabbitmq.com: *topology
shovels.rabbitmq.com: *topology
superstreams.rabbitmq.com: *topology
topicpermissions.rabbitmq.com: *topology
users.rabbitmq.com: *topology
vhosts.rabbitmq.com: *topology
