clusters.postgresql.cnpg.io:
  new: { is: pending }
  working:
    {
      is: pending,
      says: Setting up primary,
      spec: &spec { instances: 3, imageName: 'pg:17' },
      status: { phase: Setting up primary, conditions: [Ready=False] },
    }
  ready:
    {
      is: ready,
      spec: *spec,
      status:
        &healthy {
          phase: &phase Cluster in healthy state,
          readyInstances: 3,
          image: 'pg:17',
          conditions: [Ready=True, ContinuousArchiving=True],
        },
    }
  scaled a moment ago: { is: pending, spec: { instances: 4 }, status: *healthy }
  given a new image a moment ago: { is: pending, spec: { instances: 3, imageName: 'pg:18' }, status: *healthy }
  not archiving:
    {
      is: pending,
      says: ContinuousArchivingFailing,
      spec: *spec,
      status:
        {
          phase: *phase,
          readyInstances: 3,
          conditions: [Ready=True, ContinuousArchiving=False:ContinuousArchivingFailing],
        },
    }
  hibernating:
    {
      is: pending,
      says: hibernation,
      spec: *spec,
      status: { phase: *phase, conditions: [Ready=True, cnpg.io/hibernation=True] },
    }
backups.postgresql.cnpg.io:
  working: { is: pending, status: { phase: running } }
  completed: { is: ready, status: { phase: completed } }
  failed for good: { is: failed, says: denied, status: { phase: failed, error: denied } }
scheduledbackups.postgresql.cnpg.io:
  new: { is: pending }
  scheduled: { is: ready, status: &checked { lastCheckTime: '2026-01-01T00:00:00Z' } }
  suspended: { is: pending, spec: { suspend: true }, status: *checked }
  invalid: { is: pending, says: bad schedule, status: { lastCheckTime: '2026-01-01T00:00:00Z', error: bad schedule } }
poolers.postgresql.cnpg.io:
  new: { is: pending, spec: { instances: 2 } }
  ready: { is: ready, spec: { instances: 2 }, status: { instances: 2, phase: active } }
  ready on an old version: { is: ready, spec: { instances: 2 }, status: { instances: 2 } }
  paused: { is: pending, spec: { instances: 2, pgbouncer: { paused: true } }, status: { instances: 2 } }
  without an image:
    {
      is: pending,
      says: no catalog,
      spec: { instances: 2 },
      status: { instances: 2, phase: failed, phaseReason: no catalog },
    }
databases.postgresql.cnpg.io: &applied
  new: { is: pending }
  applied: { is: ready, status: { observedGeneration: 1, applied: true } }
  edited a moment ago: { is: pending, generation: 2, status: { observedGeneration: 1, applied: true } }
  refused: { is: pending, says: no such role, status: { applied: false, message: no such role } }
databaseroles.postgresql.cnpg.io: *applied
publications.postgresql.cnpg.io: *applied
subscriptions.postgresql.cnpg.io: *applied
