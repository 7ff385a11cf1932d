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

pushsecrets.external-secrets.io:
  new: { is: pending }
  ready: { is: ready, status: &pushed { syncedResourceVersion: 1-9f3c, conditions: [Ready=True] } }
  edited a moment ago: { is: pending, generation: 2, status: *pushed }

clusterexternalsecrets.external-secrets.io: &fanOut
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Ready=True] } }
  one namespace failed:
    {
      is: pending,
      says: already exists,
      status: { failedNamespaces: [{ namespace: shop, reason: it already exists }], conditions: [Ready=False] },
    }
clusterpushsecrets.external-secrets.io: *fanOut

secretstores.external-secrets.io: &store
  new: { is: pending }
  valid: { is: ready, status: { conditions: ['Ready=True:Valid'] } }
  invalid: { is: pending, says: InvalidProviderConfig, status: { conditions: ['Ready=False:InvalidProviderConfig'] } }
clustersecretstores.external-secrets.io: *store
