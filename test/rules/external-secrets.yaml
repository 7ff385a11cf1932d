externalsecrets.external-secrets.io:
  new: { is: pending }
  never synced:
    {
      is: pending,
      says: could not get secret data,
      status:
        {
          conditions:
            [&error { type: Ready, status: 'False', reason: SecretSyncedError, message: could not get secret data }],
        },
    }
  ready: { is: ready, status: &synced { syncedResourceVersion: 1-9f3c, conditions: ['Ready=True:SecretSynced'] } }
  edited a moment ago: { is: pending, generation: 2, status: *synced }
  synced after many edits:
    { is: ready, generation: 12, status: { syncedResourceVersion: 12-9f3c, conditions: ['Ready=True:SecretSynced'] } }
  a refresh failed:
    { is: pending, says: could not get secret data, status: { syncedResourceVersion: 1-9f3c, conditions: [*error] } }
  nothing to merge into:
    {
      is: pending,
      says: SecretMissing,
      status: { syncedResourceVersion: 1-9f3c, conditions: ['Ready=True:SecretMissing'] },
    }
  its Secret was deleted:
    {
      is: pending,
      says: SecretDeleted,
      status: { syncedResourceVersion: 1-9f3c, conditions: ['Ready=True:SecretDeleted'] },
    }
  an edit that fails to sync:
    is: pending
    says: could not get secret data
    generation: 2
    spec: { refreshInterval: 1h }
    status: { syncedResourceVersion: 1-9f3c, conditions: [*error] }
  edited to refresh no more: { is: ready, generation: 2, spec: { refreshInterval: 0s }, status: *synced }
  edited to be created once:
    { is: ready, generation: 2, spec: { refreshPolicy: CreatedOnce, refreshInterval: 1h }, status: *synced }
  edited, with a zero in its interval:
    { is: pending, generation: 2, spec: { refreshPolicy: Periodic, refreshInterval: 0h10m0s }, status: *synced }
  edited, and refreshed only on a change:
    { is: pending, generation: 2, spec: { refreshPolicy: OnChange, refreshInterval: '0' }, status: *synced }
  never refreshed, with its Secret:
    is: ready
    spec: { refreshInterval: '0', target: { name: db } }
    status: &bound { syncedResourceVersion: 1-9f3c, binding: { name: db }, conditions: ['Ready=True:SecretSynced'] }
  never refreshed, and given a new target:
    is: pending
    says: its Secret is still db, not cache
    generation: 2
    spec: { refreshInterval: '0', target: { name: cache } }
    status: *bound

pushsecrets.external-secrets.io:
  new: { is: pending }
  ready: { is: ready, status: &pushed { syncedResourceVersion: 1-9f3c, conditions: [Ready=True] } }
  edited a moment ago: { is: pending, generation: 2, status: *pushed }
  in a release that keeps no version: { is: ready, status: { conditions: [Ready=True] } }

clusterexternalsecrets.external-secrets.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Ready=True] } }
  one namespace failed:
    &refused {
      is: pending,
      says: already exists,
      status: { failedNamespaces: [{ namespace: shop, reason: it already exists }], conditions: [Ready=False] },
    }
  its secrets have synced:
    is: ready
    status: &made { conditions: [Ready=True] }
    owns: [{ resource: externalsecrets.external-secrets.io, kind: ExternalSecret, status: *synced }]
  one of its secrets fails to sync:
    is: pending
    says: could not get secret data
    status: *made
    owns: [{ resource: externalsecrets.external-secrets.io, kind: ExternalSecret, status: { conditions: [*error] } }]
clusterpushsecrets.external-secrets.io:
  new: { is: pending }
  one namespace failed: *refused
  its secrets are pushed:
    {
      is: ready,
      status: *made,
      owns: [{ resource: pushsecrets.external-secrets.io, kind: PushSecret, status: *pushed }],
    }
  an edit is not pushed yet:
    is: pending
    says: has not been pushed
    status: *made
    owns: [{ resource: pushsecrets.external-secrets.io, kind: PushSecret, generation: 2, status: *pushed }]

secretstores.external-secrets.io: &store
  new: { is: pending }
  valid: { is: ready, status: { conditions: ['Ready=True:Valid'] } }
  invalid: { is: pending, says: InvalidProviderConfig, status: { conditions: ['Ready=False:InvalidProviderConfig'] } }
clustersecretstores.external-secrets.io: *store
