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
    is: ready
    spec: *spec
    status:
      &healthy {
        phase: &phase Cluster in healthy state,
        readyInstances: 3,
        currentPrimary: a-1,
        image: 'pg:17',
        conditions: [Ready=True, ContinuousArchiving=True],
      }
    owns:
      - &primary
        resource: pods
        kind: Pod
        metadata: { name: a-1, annotations: { kubectl.kubernetes.io/restartedAt: monday } }
        spec: { containers: [{ name: postgres, image: 'pg:17' }] }
        status: { phase: Running, conditions: [Ready=True] }
  scaled a moment ago:
    { is: pending, says: 3 of 4 instances are ready, spec: { instances: 4 }, status: *healthy, owns: [*primary] }
  given a new image a moment ago:
    {
      is: pending,
      says: its image is still,
      spec: &newer { instances: 3, imageName: 'pg:17.1' },
      status: *healthy,
      owns: [*primary],
    }
  with the new image in its status and not in its pods:
    is: pending
    says: its primary does not run pg:17.1 yet
    spec: *newer
    status: { <<: *healthy, image: 'pg:17.1' }
    owns: [*primary]
  given a new major version from a catalog:
    is: pending
    says: still of PostgreSQL 17, not 18
    spec: { instances: 3, imageCatalogRef: { major: 18 } }
    status: { <<: *healthy, pgDataImageInfo: { majorVersion: 17 } }
    owns: [*primary]
  restarted:
    {
      is: ready,
      metadata: { annotations: { kubectl.kubernetes.io/restartedAt: monday } },
      spec: *spec,
      status: *healthy,
      owns: [*primary],
    }
  asked to restart a moment ago:
    {
      is: pending,
      says: not been restarted yet,
      metadata: { annotations: { kubectl.kubernetes.io/restartedAt: friday } },
      spec: *spec,
      status: *healthy,
      owns: [*primary],
    }
  asked to hibernate a moment ago:
    {
      is: pending,
      says: set to hibernate,
      metadata: { annotations: { cnpg.io/hibernation: 'on' } },
      spec: *spec,
      status: *healthy,
      owns: [*primary],
    }
  with a role that cannot be applied:
    is: pending
    says: no such group
    spec: { instances: 3, managed: { roles: [{ name: app }] } }
    status: &refused { <<: *healthy, managedRolesStatus: { cannotReconcile: { app: [no such group] } } }
    owns: [*primary]
  with that role taken out again: { is: ready, spec: *spec, status: *refused, owns: [*primary] }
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
  refused after an edit:
    {
      is: pending,
      says: no such role,
      generation: 2,
      status: { observedGeneration: 1, applied: false, message: no such role },
    }
  on a replica cluster:
    { is: pending, says: not a primary, generation: 2, status: { observedGeneration: 1, message: not a primary } }
databaseroles.postgresql.cnpg.io: *applied
publications.postgresql.cnpg.io: *applied
subscriptions.postgresql.cnpg.io: *applied
