opentelemetrycollectors.opentelemetry.io:
  new: { is: pending, spec: &two { mode: deployment, replicas: 2 } }
  no pods yet:
    { is: pending, spec: *two, status: { version: 0.158.0, scale: { statusReplicas: 0/0 }, conditions: [Ready=True] } }
  one pod is not ready:
    {
      is: pending,
      says: 1/2,
      spec: *two,
      status: { version: 0.158.0, scale: { replicas: 2, statusReplicas: 1/2 }, conditions: [Ready=True] },
    }
  ready:
    {
      is: ready,
      spec: *two,
      status:
        &up {
          observedGeneration: 1,
          version: 0.158.0,
          scale: { replicas: 2, statusReplicas: 2/2 },
          conditions: [Ready=True],
        },
    }
  ready, with no conditions:
    { is: ready, spec: *two, status: { version: 0.110.0, scale: { replicas: 2, statusReplicas: 2/2 } } }
  edited a moment ago: { is: pending, generation: 2, spec: *two, status: *up }
  scaling up: { is: pending, spec: { mode: statefulset, replicas: 3 }, status: *up }
  scaled to zero:
    { is: ready, spec: { mode: deployment, replicas: 0 }, status: { version: 0.158.0, scale: { statusReplicas: 0/0 } } }
  on every node:
    is: ready
    spec: &daemonset { mode: daemonset, replicas: 1 }
    status: *up
    owns:
      - &everywhere
        resource: daemonsets.apps
        kind: DaemonSet
        spec: {}
        status:
          {
            observedGeneration: 1,
            desiredNumberScheduled: 2,
            currentNumberScheduled: 2,
            updatedNumberScheduled: 2,
            numberReady: 2,
            numberAvailable: 2,
          }
  on every node, before v0.125:
    { is: ready, spec: *daemonset, status: &uncounted { version: 0.117.0, scale: {} }, owns: [*everywhere] }
  not on every node, before v0.125:
    is: pending
    says: its DaemonSet
    spec: *daemonset
    status: *uncounted
    owns:
      - resource: daemonsets.apps
        kind: DaemonSet
        spec: {}
        status:
          {
            observedGeneration: 1,
            desiredNumberScheduled: 2,
            currentNumberScheduled: 2,
            updatedNumberScheduled: 2,
            numberReady: 1,
            numberAvailable: 1,
          }
  its DaemonSet is missing: { is: pending, says: no DaemonSet, spec: *daemonset, status: *uncounted }
  edited to be unmanaged:
    { is: ready, generation: 2, spec: { mode: deployment, managementState: unmanaged }, pods: ready, status: *up }
  its target allocator is not applied:
    is: pending
    says: its TargetAllocator
    spec: { mode: statefulset, replicas: 2, targetAllocator: { enabled: true } }
    status: *up
    owns: [{ resource: targetallocators.opentelemetry.io, kind: TargetAllocator, spec: {} }]
  a sidecar: { is: ready, spec: { mode: sidecar }, status: { version: 0.158.0 } }
  the new spec is refused:
    {
      is: pending,
      says: ReconcileError,
      spec: *two,
      status:
        { version: 0.158.0, scale: { replicas: 2, statusReplicas: 2/2 }, conditions: ['Ready=False:ReconcileError'] },
    }

targetallocators.opentelemetry.io: &versioned
  new: { is: pending, spec: {} }
  applied: { is: ready, spec: {}, status: { version: 0.158.0 } }
  with an image of its own: { is: ready, spec: { image: example.com/own:1 }, pods: ready }
  unmanaged: { is: ready, spec: { managementState: unmanaged }, pods: ready }
  with an image, and no operator: { is: pending, says: NoWorkload, spec: { image: example.com/own:1 } }
opampbridges.opentelemetry.io: *versioned

clusterobservabilities.opentelemetry.io:
  ready: { is: ready, status: { observedGeneration: 1, phase: Ready, conditions: [Ready=True, Configured=True] } }
  in conflict: { is: pending, status: { observedGeneration: 1, phase: Conflicted, conditions: [Conflicted=True] } }
