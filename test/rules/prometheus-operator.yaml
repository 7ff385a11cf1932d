prometheuses.monitoring.coreos.com: &workload
  new: { is: pending }
  scaled to zero:
    { is: ready, status: { replicas: 0, updatedReplicas: 0, conditions: [Available=True, Reconciled=True] } }
  ready: { is: ready, status: &up { replicas: 2, updatedReplicas: 2, conditions: [Available=True, Reconciled=True] } }
  its workload has not caught up: { is: pending, says: its Deployment, pods: down, status: *up }
  one pod is not ready:
    {
      is: pending,
      says: SomePodsNotReady,
      status: { replicas: 2, updatedReplicas: 2, conditions: ['Available=Degraded:SomePodsNotReady', Reconciled=True] },
    }
  pods of the old revision:
    {
      is: pending,
      says: 0 of 2 pods are updated,
      status: { replicas: 2, updatedReplicas: 0, conditions: [Available=True, Reconciled=True] },
    }
  edited a moment ago:
    {
      is: pending,
      generation: 2,
      status:
        {
          replicas: 2,
          updatedReplicas: 2,
          conditions:
            [
              { type: Available, status: 'True', observedGeneration: 1 },
              { type: Reconciled, status: 'True', observedGeneration: 1 },
            ],
        },
    }
  the new spec is refused:
    {
      is: pending,
      says: no such secret,
      status:
        {
          replicas: 2,
          updatedReplicas: 2,
          conditions: [Available=True, { type: Reconciled, status: 'False', message: no such secret }],
        },
    }
  paused: { is: pending, spec: { paused: true }, status: *up }
alertmanagers.monitoring.coreos.com: *workload
thanosrulers.monitoring.coreos.com: *workload

prometheusagents.monitoring.coreos.com:
  new: { is: pending }
  ready: { is: ready, spec: {}, status: *up }
  paused: { is: pending, spec: { paused: true }, status: *up }
  its StatefulSet is missing:
    is: pending
    says: StatefulSetNotFound
    spec: {}
    status:
      &none { replicas: 0, updatedReplicas: 0, conditions: ['Available=False:StatefulSetNotFound', Reconciled=True] }
  its DaemonSet is missing: { is: pending, says: no DaemonSet, spec: { mode: DaemonSet }, status: *none }
  ready as a DaemonSet:
    is: ready
    spec: { mode: DaemonSet }
    status: *none
    owns:
      - resource: daemonsets.apps
        kind: DaemonSet
        spec: {}
        status:
          {
            observedGeneration: 1,
            desiredNumberScheduled: 1,
            currentNumberScheduled: 1,
            updatedNumberScheduled: 1,
            numberReady: 1,
            numberAvailable: 1,
          }

servicemonitors.monitoring.coreos.com: &configuration
  no status, as in kube-prometheus: { is: ready }
  selected by none: { is: ready, status: {} }
  accepted:
    {
      is: ready,
      status:
        {
          bindings: [&accepted { name: main, conditions: [{ type: Accepted, status: 'True', observedGeneration: 1 }] }],
        },
    }
  edited a moment ago: { is: pending, generation: 2, status: { bindings: [*accepted] } }
  refused by one of two:
    {
      is: pending,
      says: bad relabeling,
      status:
        {
          bindings:
            [
              *accepted,
              {
                name: edge,
                conditions: [{ type: Accepted, status: 'False', observedGeneration: 1, message: bad relabeling }],
              },
            ],
        },
    }
podmonitors.monitoring.coreos.com: *configuration
probes.monitoring.coreos.com: *configuration
scrapeconfigs.monitoring.coreos.com: *configuration
prometheusrules.monitoring.coreos.com: *configuration
alertmanagerconfigs.monitoring.coreos.com: *configuration
