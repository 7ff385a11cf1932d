applications.argoproj.io:
  new: { is: pending, spec: &spec { source: &git { repoURL: r, path: web, targetRevision: v1 } } }
  ready:
    {
      is: ready,
      spec: *spec,
      status:
        &up {
          sync: &synced { status: Synced, comparedTo: { source: *git } },
          health: &healthy { status: Healthy },
          operationState: { phase: Succeeded },
        },
    }
  out of sync: { is: pending, says: OutOfSync, spec: *spec, status: { sync: { status: OutOfSync }, health: *healthy } }
  degraded: { is: pending, says: Degraded, spec: *spec, status: { sync: *synced, health: { status: Degraded } } }
  a sync was asked for: { is: pending, operation: { sync: {} }, spec: *spec, status: *up }
  a hook runs:
    { is: pending, spec: *spec, status: { sync: *synced, health: *healthy, operationState: { phase: Running } } }
  a hook failed:
    {
      is: pending,
      says: backoff limit,
      spec: *spec,
      status: { sync: *synced, health: *healthy, operationState: { phase: Failed, message: backoff limit } },
    }
  with an error:
    {
      is: pending,
      says: not permitted,
      spec: *spec,
      status: { sync: *synced, health: *healthy, conditions: [{ type: InvalidSpecError, message: not permitted }] },
    }
  with a warning:
    {
      is: ready,
      spec: *spec,
      status: { sync: *synced, health: *healthy, conditions: [{ type: OrphanedResourceWarning }] },
    }
  a new revision a moment ago:
    { is: pending, spec: { source: { repoURL: r, path: web, targetRevision: v2 } }, status: *up }
  empty values that the copy drops:
    {
      is: ready,
      spec: { source: { repoURL: r, path: web, targetRevision: v1, chart: '', helm: { valueFiles: [] } } },
      status: *up,
    }
  a chart:
    is: ready
    spec:
      {
        sources:
          [
            *git,
            {
              repoURL: c,
              chart: db,
              helm: { valuesObject: { size: 1 }, parameters: [{ name: tag, value: a, forceString: false }] },
            },
          ],
      }
    status: &chart
      sync:
        {
          status: Synced,
          comparedTo:
            {
              source: { repoURL: '' },
              sources:
                [
                  *git,
                  { repoURL: c, chart: db, helm: { valuesObject: { size: 1 }, parameters: [{ name: tag, value: a }] } },
                ],
            },
        }
      health: *healthy
  new values a moment ago:
    {
      is: pending,
      spec: { sources: [*git, { repoURL: c, chart: db, helm: { valuesObject: { size: 2 } } }] },
      status: *chart,
    }
  a new parameter a moment ago:
    {
      is: pending,
      spec: { sources: [*git, { repoURL: c, chart: db, helm: { parameters: [{ name: tag, value: b }] } }] },
      status: *chart,
    }
  its first images a moment ago:
    {
      is: pending,
      spec: { source: { repoURL: r, path: web, targetRevision: v1, kustomize: { images: ['web:2'] } } },
      status: *up,
    }

applicationsets.argoproj.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [ErrorOccurred=False, ParametersGenerated=True, ResourcesUpToDate=True] } }
  rolling out:
    { is: pending, status: { conditions: [ErrorOccurred=False, ResourcesUpToDate=True, RolloutProgressing=True] } }
  a generator fails:
    {
      is: pending,
      says: no such repository,
      status:
        { conditions: [{ type: ErrorOccurred, status: 'True', message: no such repository }, ResourcesUpToDate=False] },
    }
