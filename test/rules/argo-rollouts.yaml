rollouts.argoproj.io:
  new: { is: pending, spec: {} }
  progressing:
    {
      is: pending,
      says: more replicas,
      spec: {},
      status:
        {
          observedGeneration: '1',
          phase: Progressing,
          message: more replicas need to be updated,
          conditions: [Available=True],
        },
    }
  healthy, with its generation as a string:
    {
      is: ready,
      spec: {},
      status:
        &healthy {
          observedGeneration: '1',
          phase: Healthy,
          conditions: [Available=True, Healthy=True, Completed=True, 'Progressing=True:NewReplicaSetAvailable'],
        },
    }
  edited a moment ago: { is: pending, generation: 2, spec: {}, status: *healthy }
  paused at a step:
    {
      is: pending,
      says: CanaryPauseStep,
      spec: {},
      status: { observedGeneration: '1', phase: Paused, message: CanaryPauseStep },
    }
  past its deadline:
    {
      is: pending,
      says: ProgressDeadlineExceeded,
      spec: {},
      status:
        {
          observedGeneration: '1',
          phase: Degraded,
          message: ProgressDeadlineExceeded,
          conditions: [Progressing=False],
        },
    }
  aborted:
    {
      is: failed,
      says: RolloutAborted,
      spec: { replicas: 3 },
      status:
        &aborted {
          observedGeneration: '1',
          abort: true,
          replicas: 3,
          phase: Degraded,
          message: RolloutAborted,
          conditions: ['Progressing=False:RolloutAborted'],
        },
    }
  aborted, then edited: { is: pending, generation: 2, spec: { replicas: 3 }, status: *aborted }
  aborted, with its template elsewhere:
    { is: pending, spec: &ref { replicas: 3, workloadRef: { name: web } }, status: *aborted }
  its workload is rolled out:
    {
      is: ready,
      metadata: &workload { annotations: { rollout.argoproj.io/workload-generation: '3' } },
      spec: *ref,
      status: { observedGeneration: '1', workloadObservedGeneration: '3', phase: Healthy },
    }
  its workload was edited:
    {
      is: pending,
      metadata: *workload,
      spec: *ref,
      status: { observedGeneration: '1', workloadObservedGeneration: '2', phase: Healthy },
    }
  aborted, then given a new image and count: { is: pending, spec: { replicas: 5 }, status: *aborted }
  aborted, with its canary kept for a while:
    is: failed
    says: its update was aborted
    spec: { replicas: 3 }
    status:
      observedGeneration: '1'
      abort: true
      phase: Degraded
      replicas: 4
      updatedReplicas: 1
      conditions: ['Progressing=False:RolloutAborted']
  its new ReplicaSet is refused:
    is: pending
    says: 'ReplicaSetCreateError: its new ReplicaSet could not be created: denied'
    spec: {}
    status:
      observedGeneration: '1'
      phase: Healthy
      conditions: [Healthy=True, { type: Progressing, status: 'False', reason: ReplicaSetCreateError, message: denied }]
  given a new image and fewer replicas at once:
    is: pending
    says: Healthy condition
    spec: { replicas: 3, strategy: { canary: {} } }
    status: &scaling
      observedGeneration: '1'
      phase: Healthy
      replicas: 5
      updatedReplicas: 5
      conditions: [Healthy=False]
  the same with traffic routing:
    { is: pending, spec: &routed { replicas: 3, strategy: { canary: { trafficRouting: {} } } }, status: *scaling }
  promoted, with its old pods kept for a while:
    is: ready
    spec: *routed
    status: { observedGeneration: '1', phase: Healthy, replicas: 6, updatedReplicas: 3, conditions: [Healthy=False] }

analysisruns.argoproj.io: &run
  new: { is: pending }
  running: { is: pending, status: { phase: Running } }
  successful: { is: ready, status: { phase: Successful } }
  failed: { is: failed, says: too many errors, status: { phase: Failed, message: too many errors } }
  inconclusive: { is: failed, status: { phase: Inconclusive } }
experiments.argoproj.io: *run
