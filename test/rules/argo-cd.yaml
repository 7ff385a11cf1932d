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
  out of sync:
    {
      is: pending,
      says: OutOfSync,
      spec: *spec,
      status: { sync: { status: OutOfSync, comparedTo: { source: *git } }, health: *healthy },
    }
  degraded: { is: pending, says: Degraded, spec: *spec, status: { sync: *synced, health: { status: Degraded } } }
  a sync was asked for: { is: pending, operation: { sync: {} }, spec: *spec, status: *up }
  a hook runs:
    { is: pending, spec: *spec, status: { sync: *synced, health: *healthy, operationState: { phase: Running } } }
  its last sync could not start:
    {
      is: pending,
      says: no such project,
      spec: *spec,
      status: { sync: *synced, health: *healthy, operationState: { phase: Error, message: no such project } },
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
  a refresh was asked for:
    is: pending
    says: refresh
    metadata: &refresh { annotations: { argocd.argoproj.io/refresh: hard } }
    spec: *spec
    status: *up
  at its destination:
    is: ready
    spec: { source: *git, destination: { name: east, namespace: shop, server: '' } }
    status: &east
      sync: { status: Synced, comparedTo: { source: *git, destination: { name: east, namespace: shop } } }
      health: *healthy
  a new destination a moment ago:
    is: pending
    says: new destination
    spec: { source: *git, destination: { name: west, namespace: shop } }
    status: *east
  a destination that is refused, and so never copied:
    is: pending
    says: it reports InvalidSpecError
    spec: { source: *git, destination: { name: west } }
    status:
      sync: { status: Unknown, comparedTo: { source: *git, destination: { name: east } } }
      conditions: [{ type: InvalidSpecError, message: no such cluster }]
  a patch whose copy lacks empty fields:
    is: ready
    spec: { source: { repoURL: r, kustomize: { patches: [{ patch: a, target: { group: '', kind: Service } }] } } }
    status: &patched
      sync:
        status: Synced
        comparedTo: { source: { repoURL: r, kustomize: { patches: [{ patch: a, target: { kind: Service } }] } } }
      health: *healthy
  a new patch a moment ago:
    is: pending
    says: new source
    spec: { source: { repoURL: r, kustomize: { patches: [{ patch: b, target: { kind: Service } }] } } }
    status: *patched
  a new target for its patch a moment ago:
    is: pending
    spec: { source: { repoURL: r, kustomize: { patches: [{ patch: a, target: { kind: Pod } }] } } }
    status: *patched
  its first patch a moment ago:
    is: pending
    spec: { source: { repoURL: r, path: web, targetRevision: v1, kustomize: { patches: [{ patch: a }] } } }
    status: *up
  its patch was removed a moment ago: { is: pending, spec: { source: { repoURL: r } }, status: *patched }
  a source was removed a moment ago: { is: pending, spec: { sources: [*git] }, status: *chart }
  an empty list of sources beside its source: { is: ready, spec: { source: *git, sources: [] }, status: *up }
  a directory whose copy gains an empty field:
    is: ready
    spec: { source: { repoURL: r, directory: { recurse: true } } }
    status:
      sync: { status: Synced, comparedTo: { source: { repoURL: r, directory: { recurse: true, jsonnet: {} } } } }
      health: *healthy
  values with a null that the copy drops:
    is: ready
    spec: { source: { repoURL: c, helm: { valuesObject: { size: 1, web: { port: 80, probe: null } } } } }
    status: &valued
      sync:
        status: Synced
        comparedTo: { source: { repoURL: c, helm: { valuesObject: { size: 1, web: { port: 80 } } } } }
      health: *healthy
  a new nested value a moment ago:
    is: pending
    says: new source
    spec: { source: { repoURL: c, helm: { valuesObject: { size: 1, web: { port: 81 } } } } }
    status: *valued
  its sync has failed for good:
    is: failed
    says: no retries left; the Job is invalid
    spec: *spec
    status: &gaveUp
      sync: &behind { status: OutOfSync, revision: b2, comparedTo: { source: *git } }
      health: *healthy
      operationState: &failed
        phase: Failed
        message: the Job is invalid
        operation: { sync: {} }
        syncResult: &result { revision: b2, source: *git }
  its sync is being retried:
    is: pending
    operation: { sync: {} }
    spec: *spec
    status: { sync: *behind, operationState: { phase: Running, retryCount: 2, syncResult: *result } }
  failed, and a new sync was asked for: { is: pending, operation: { sync: {} }, spec: *spec, status: *gaveUp }
  failed, and a refresh was asked for: { is: pending, metadata: *refresh, spec: *spec, status: *gaveUp }
  failed, and given a new revision a moment ago:
    { is: pending, spec: { source: { repoURL: r, path: web, targetRevision: v2 } }, status: *gaveUp }
  failed, and a new commit was found:
    is: pending
    spec: *spec
    status: { sync: { status: OutOfSync, revision: c3, comparedTo: { source: *git } }, operationState: *failed }
  in sync, but a hook of this revision has failed:
    is: failed
    spec: *spec
    status:
      sync: &present { status: Synced, revision: b2, comparedTo: { source: *git } }
      health: *healthy
      operationState: *failed
  a bad commit was reverted:
    is: ready
    spec: *spec
    status:
      sync: { status: Synced, revision: c3, comparedTo: { source: *git } }
      health: *healthy
      operationState: *failed
  a bad option was reverted:
    is: ready
    spec: *spec
    status:
      sync: *present
      health: *healthy
      operationState:
        phase: Failed
        operation: { sync: {} }
        syncResult: { revision: b2, source: { repoURL: r, path: web, targetRevision: v1, helm: { values: bad } } }
  only a dry run has failed:
    is: ready
    spec: *spec
    status:
      sync: *present
      health: *healthy
      operationState: { phase: Failed, operation: { sync: { dryRun: true } }, syncResult: *result }
  a repair has failed, and is not needed any more:
    is: ready
    spec: *spec
    status:
      sync: *present
      health: *healthy
      operationState: { phase: Failed, operation: { sync: { resources: [{ kind: Service }] } }, syncResult: *result }
  the sync of several sources has failed for good:
    is: failed
    spec: { sources: &two [*git, { repoURL: c, chart: db }] }
    status:
      sync: { status: OutOfSync, revisions: [b2, 1.0.0], comparedTo: { sources: *two } }
      operationState: &bothFailed
        phase: Error
        operation: { sync: {} }
        syncResult: { revision: '', revisions: [b2, 1.0.0], sources: *two }
  one of several sources was reverted:
    is: ready
    spec: { sources: *two }
    status:
      sync: { status: Synced, revisions: [c3, 1.0.0], comparedTo: { sources: *two } }
      health: *healthy
      operationState: *bothFailed
  hydrated:
    is: ready
    spec: &dry { sourceHydrator: { drySource: *git } }
    status: &hydrated
      sync: *synced
      health: *healthy
      sourceHydrator: { currentOperation: { phase: Hydrated, sourceHydrator: { drySource: *git } } }
  a new dry source a moment ago:
    is: pending
    spec: { sourceHydrator: { drySource: { repoURL: r, path: web, targetRevision: v2 } } }
    status: *hydrated
  its hydration fails:
    is: pending
    says: may not push
    spec: *dry
    status:
      sync: *synced
      health: *healthy
      sourceHydrator: { currentOperation: { phase: Failed, message: may not push } }

applicationsets.argoproj.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [ErrorOccurred=False, ParametersGenerated=True, ResourcesUpToDate=True] } }
  rolling out:
    is: pending
    says: being rolled out
    spec: { strategy: { type: RollingSync } }
    status:
      &rolling {
        conditions: [ErrorOccurred=False, ResourcesUpToDate=True, 'RolloutProgressing=True:ApplicationSetModified'],
      }
  its strategy was removed during a rollout: { is: ready, spec: {}, status: *rolling }
  a refresh was asked for:
    is: pending
    says: refresh
    metadata: { annotations: { argocd.argoproj.io/application-set-refresh: 'true' } }
    status: { conditions: [ResourcesUpToDate=True] }
  a generator fails:
    {
      is: pending,
      says: no such repository,
      status:
        { conditions: [{ type: ErrorOccurred, status: 'True', message: no such repository }, ResourcesUpToDate=False] },
    }
