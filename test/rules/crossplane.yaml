providers.pkg.crossplane.io:
  new: { is: pending, spec: &v1 { package: 'example.com/p:v1' } }
  unpacking:
    { is: pending, says: UnpackingPackage, spec: *v1, status: { conditions: ['Installed=False:UnpackingPackage'] } }
  ready:
    {
      is: ready,
      spec: *v1,
      status: &up { currentIdentifier: 'example.com/p:v1', conditions: [Installed=True, Healthy=True] },
    }
  a new version a moment ago:
    {
      is: pending,
      says: 'p:v1, not example.com/p:v2',
      generation: 2,
      spec: { package: 'example.com/p:v2' },
      status: *up,
    }
  unhealthy:
    {
      is: pending,
      spec: *v1,
      status: { currentIdentifier: 'example.com/p:v1', conditions: [Installed=True, Healthy=False] },
    }
  paused:
    {
      is: pending,
      spec: *v1,
      status:
        {
          currentIdentifier: 'example.com/p:v1',
          conditions: [Installed=True, Healthy=True, 'Synced=False:ReconcilePaused'],
        },
    }
  rolled back to a revision that has not been started again:
    {
      is: pending,
      says: its ProviderRevision,
      spec: *v1,
      status: *up,
      owns:
        [
          &again {
            resource: providerrevisions.pkg.crossplane.io,
            kind: ProviderRevision,
            generation: 3,
            spec: { desiredState: Active },
            status:
              {
                conditions:
                  [
                    { type: RevisionHealthy, status: 'True', observedGeneration: 2 },
                    { type: RuntimeHealthy, status: 'True', observedGeneration: 2 },
                  ],
              },
          },
        ],
    }
  a bad revision stays behind:
    {
      is: ready,
      spec: *v1,
      status: *up,
      owns:
        [
          { <<: *again, generation: 2 },
          { <<: *again, spec: { desiredState: Inactive }, status: { conditions: [RevisionHealthy=False] } },
        ],
    }
functions.pkg.crossplane.io:
  ready: { is: ready, spec: *v1, status: *up }
  rolled back a moment ago:
    {
      is: pending,
      spec: *v1,
      status: *up,
      owns: [{ <<: *again, resource: functionrevisions.pkg.crossplane.io, kind: FunctionRevision }],
    }
configurations.pkg.crossplane.io:
  ready: { is: ready, spec: *v1, status: *up }
  rolled back a moment ago:
    {
      is: pending,
      spec: *v1,
      status: *up,
      owns: [{ <<: *again, resource: configurationrevisions.pkg.crossplane.io, kind: ConfigurationRevision }],
    }

providerrevisions.pkg.crossplane.io: &revision
  new: &new { is: pending, spec: &active { desiredState: Active } }
  inactive: &inactive { is: ready, spec: { desiredState: Inactive }, status: { conditions: [RevisionHealthy=False] } }
  healthy in version 1: &healthy { is: ready, spec: *active, status: { conditions: [Healthy=True] } }
  unhealthy in version 1: &unhealthy { is: pending, spec: *active, status: { conditions: [Healthy=False] } }
  no pod yet: { is: pending, spec: *active, status: { conditions: [RevisionHealthy=True] } }
  healthy: { is: ready, spec: *active, status: { conditions: [RevisionHealthy=True, RuntimeHealthy=True] } }
  its new pod is not up:
    { is: pending, spec: *active, pods: down, status: { conditions: [RevisionHealthy=True, RuntimeHealthy=True] } }
  unhealthy before an upgrade to version 2:
    {
      is: ready,
      spec: *active,
      pods: ready,
      status: { conditions: [Healthy=False, RevisionHealthy=True, RuntimeHealthy=True] },
    }
  its pod fails:
    { is: pending, spec: *active, status: { conditions: [Healthy=True, RevisionHealthy=True, RuntimeHealthy=False] } }
functionrevisions.pkg.crossplane.io: *revision
configurationrevisions.pkg.crossplane.io:
  new: *new
  inactive: *inactive
  healthy in version 1: *healthy
  unhealthy in version 1: *unhealthy
  healthy: { is: ready, spec: *active, status: { conditions: [RevisionHealthy=True] } }

compositeresourcedefinitions.apiextensions.crossplane.io:
  new: { is: pending, spec: {} }
  established: { is: ready, spec: {}, status: { conditions: [Established=True] } }
  its claim is not offered yet:
    { is: pending, spec: &claim { claimNames: { kind: Database } }, status: { conditions: [Established=True] } }
  offered: { is: ready, spec: *claim, status: { conditions: [Established=True, Offered=True] } }
compositionrevisions.apiextensions.crossplane.io:
  in version 1: { is: ready }
  valid: { is: ready, status: { conditions: [Synced=True, ValidPipeline=True] } }
  invalid: { is: pending, status: { conditions: [Synced=True, ValidPipeline=False] } }
managedresourcedefinitions.apiextensions.crossplane.io:
  inactive: { is: ready, spec: { state: Inactive }, status: { conditions: [Established=False] } }
  just activated: { is: pending, spec: { state: Active }, status: { conditions: [Established=False] } }
  established: { is: ready, spec: { state: Active }, status: { conditions: [Established=True] } }
managedresourceactivationpolicies.apiextensions.crossplane.io:
  healthy: { is: ready, status: { conditions: [Healthy=True] } }
  unhealthy: { is: pending, status: { conditions: [Healthy=False] } }

operations.ops.crossplane.io:
  running: { is: pending, status: { conditions: ['Succeeded=Unknown:PipelineRunning'] } }
  complete: { is: ready, status: { conditions: [Succeeded=True, Synced=True] } }
  out of retries:
    {
      is: failed,
      says: failure limit,
      status: { conditions: [{ type: Succeeded, status: 'False', message: failure limit of 5 reached }] },
    }
cronoperations.ops.crossplane.io:
  scheduling: { is: ready, status: { conditions: [Scheduling=True, Synced=True] } }
  paused: { is: pending, status: { conditions: [Scheduling=False, Synced=False] } }
watchoperations.ops.crossplane.io:
  watching: { is: ready, status: { conditions: [Watching=True, Synced=True] } }
  paused: { is: pending, status: { conditions: [Watching=False, Synced=False] } }

usages.apiextensions.crossplane.io: &usage
  new: { is: pending }
  ready: { is: ready, status: { conditions: ['Ready=True:Available'] } }
usages.protection.crossplane.io: *usage
clusterusages.protection.crossplane.io: *usage

providerconfigs.*:
  unused: { is: ready, resource: providerconfigs.aws.upbound.io }
  in use: { is: ready, resource: providerconfigs.sql.example.com, status: { users: 3 } }
  its provider checks it:
    { is: pending, resource: providerconfigs.sql.example.com, status: { conditions: [Ready=False] } }
clusterproviderconfigs.*:
  in use: { is: ready, resource: clusterproviderconfigs.helm.m.crossplane.io, status: { users: 1 } }
