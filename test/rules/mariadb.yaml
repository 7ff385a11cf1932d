mariadbs.k8s.mariadb.com:
  new: { is: pending, spec: &one { replicas: 1 } }
  working:
    { is: pending, says: StatefulSetNotReady, spec: *one, status: { conditions: [Ready=False:StatefulSetNotReady] } }
  ready: { is: ready, pods: ready, spec: *one, status: &ready { replicas: 1, conditions: [Ready=True, Updated=True] } }
  ready before its pods are: { is: pending, pods: down, spec: *one, status: *ready }
  scaled a moment ago: { is: pending, says: 1 of 3 replicas are ready, spec: { replicas: 3 }, status: *ready }
  suspended a moment ago: { is: pending, says: suspend, spec: { replicas: 1, suspend: true }, status: *ready }
  with an update that no pod has:
    {
      is: pending,
      says: PendingUpdate,
      spec: *one,
      status: { replicas: 1, conditions: [Ready=True:PendingUpdate, Updated=False:PendingUpdate] },
    }
  up before its restore begins:
    {
      is: pending,
      says: not been restored,
      spec: &restored { replicas: 1, bootstrapFrom: { backupRef: { name: b } } },
      status: *ready,
    }
  restored:
    { is: ready, spec: *restored, status: &loaded { replicas: 1, conditions: [Ready=True, BackupRestored=True] } }
  restored before its logs are replayed:
    {
      is: pending,
      says: binary logs,
      spec: &recovered { replicas: 1, bootstrapFrom: { pointInTimeRecoveryRef: { name: p } } },
      status: *loaded,
    }
  recovered to a point in time:
    {
      is: ready,
      spec: *recovered,
      status: { replicas: 1, conditions: [Ready=True, BackupRestored=True, BinlogsReplayed=True] },
    }
  with Galera and replication off:
    { is: ready, spec: { replicas: 1, galera: {}, replication: { enabled: false } }, status: *ready }
  up before Galera is:
    {
      is: pending,
      says: Galera,
      spec: &galera { replicas: 3, galera: { enabled: true } },
      status: { replicas: 3, conditions: [Ready=True] },
    }
  a Galera cluster: { is: ready, spec: *galera, status: { replicas: 3, conditions: [Ready=True, GaleraReady=True] } }
  up before it replicates:
    {
      is: pending,
      says: replication is not set up,
      spec: &replicated { replicas: 2, replication: { enabled: true } },
      status: { replicas: 2, conditions: [Ready=True] },
    }
  replicating:
    { is: ready, spec: *replicated, status: { replicas: 2, conditions: [Ready=True, ReplicationConfigured=True] } }
  replicating on an old version:
    {
      is: ready,
      spec: *replicated,
      status: { replicas: 2, replicationStatus: { a-0: Master, a-1: Slave }, conditions: [Ready=True] },
    }
  not yet replicating on an old version:
    {
      is: pending,
      spec: *replicated,
      status: { replicas: 2, replicationStatus: { a-0: Master, a-1: NotConfigured }, conditions: [Ready=True] },
    }
  given a new primary a moment ago:
    {
      is: pending,
      says: 'its primary is pod 0, not yet 1',
      spec: { replicas: 2, replication: &second { enabled: true, primary: { podIndex: 1 } } },
      status:
        &first {
          replicas: 2,
          currentPrimaryPodIndex: 0,
          conditions: [Ready=True, ReplicationConfigured=True, GaleraReady=True],
        },
    }
  given a new Galera primary a moment ago:
    { is: pending, says: not yet 1, spec: { replicas: 2, galera: *second }, status: *first }
  with a primary that MaxScale chose:
    { is: ready, spec: { replicas: 2, replication: *second, maxScaleRef: { name: m } }, status: *first }
maxscales.k8s.mariadb.com:
  new: { is: pending, spec: *one }
  ready:
    { is: ready, spec: *one, status: &routing { replicas: 1, servers: [{ name: db-0 }], conditions: [Ready=True] } }
  ready before its pods are: { is: pending, pods: down, spec: *one, status: *routing }
  scaled a moment ago: { is: pending, says: 1 of 2, spec: { replicas: 2 }, status: *routing }
  up before it has servers:
    { is: pending, says: no servers, spec: *one, status: { replicas: 1, conditions: [Ready=True] } }
  with a server down: { is: pending, spec: *one, status: { replicas: 1, conditions: [Ready=False:MaxScaleNotReady] } }
connections.k8s.mariadb.com: &general
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Ready=True] } }
  to be tried again: { is: pending, status: { conditions: [Ready=False:Failed] } }
databases.k8s.mariadb.com: *general
externalmariadbs.k8s.mariadb.com: *general
grants.k8s.mariadb.com: *general
users.k8s.mariadb.com: *general
restores.k8s.mariadb.com: &once
  new: { is: pending, spec: {} }
  working:
    {
      is: pending,
      says: Running,
      spec: {},
      status: { conditions: [{ type: Complete, status: 'False', reason: JobRunning, message: Running }] },
    }
  complete: { is: ready, spec: {}, status: &complete { conditions: [Complete=True:JobComplete] } }
  failed for good: { is: failed, says: its Job has failed, spec: {}, status: { conditions: [Complete=True:JobFailed] } }
  waiting for its server:
    {
      is: pending,
      says: MariaDB not found,
      spec: {},
      status: { conditions: [{ type: Complete, status: 'False', reason: Failed, message: MariaDB not found }] },
    }
backups.k8s.mariadb.com: &run
  <<: *once
  scheduled:
    {
      is: ready,
      spec: &daily { schedule: { cron: '0 0 * * *', suspend: false } },
      status:
        &scheduled { conditions: [{ type: Complete, status: 'False', reason: CronJobScheduled, message: Scheduled }] },
    }
  in a later run:
    {
      is: ready,
      spec: *daily,
      status: { conditions: [{ type: Complete, status: 'False', reason: CronJobRunning, message: Running }] },
    }
  after a good run: { is: ready, spec: *daily, status: { conditions: [Complete=True:CronJobSuccess] } }
  after a bad run:
    {
      is: pending,
      says: Failed,
      spec: *daily,
      status: { conditions: [{ type: Complete, status: 'False', reason: CronJobScheduled, message: Failed }] },
    }
  suspended: { is: pending, says: suspend, spec: { schedule: { suspend: true } }, status: *scheduled }
sqljobs.k8s.mariadb.com: *run
physicalbackups.k8s.mariadb.com:
  <<: *once
  about to take its first backup: { is: pending, says: first backup, spec: *daily, status: *scheduled }
  waiting for its first turn: { is: ready, spec: { schedule: { immediate: false } }, status: *scheduled }
  after a good run: { is: ready, spec: *daily, status: *complete }
  with a snapshot to be tried again:
    {
      is: pending,
      says: no such class,
      spec: {},
      status: { conditions: [{ type: Complete, status: 'False', reason: SnapshotFailed, message: no such class }] },
    }
  asked for a backup a moment ago:
    {
      is: pending,
      says: on demand b has not been started,
      spec: &asked { schedule: { onDemand: b } },
      status: { lastScheduleOnDemand: a, conditions: [Complete=True:JobComplete] },
    }
  asked for a backup while suspended:
    {
      is: pending,
      says: suspend,
      spec: { schedule: { onDemand: b, suspend: true } },
      status: { conditions: [Complete=False:JobSuspended] },
    }
  with the Job for that just made:
    is: pending
    spec: *asked
    status:
      {
        lastScheduleOnDemand: b,
        lastScheduleTime: &today '2026-01-02T00:00:00Z',
        conditions: [Complete=True:JobComplete],
      }
    owns:
      [{ resource: jobs.batch, kind: Job, metadata: { creationTimestamp: *today }, spec: {}, status: { active: 1 } }]
  after a bad run and then a good one:
    is: ready
    spec: *daily
    status: &marred { lastScheduleTime: *today, conditions: [Complete=True:JobFailed] }
    owns:
      - &old {
          resource: jobs.batch,
          kind: Job,
          metadata: { creationTimestamp: '2026-01-01T00:00:00Z' },
          spec: {},
          status: { conditions: [Failed=True] },
        }
      - {
          resource: jobs.batch,
          kind: Job,
          metadata: { creationTimestamp: *today },
          spec: {},
          status: { conditions: [Complete=True] },
        }
  after a bad run:
    is: pending
    spec: *daily
    status: *marred
    owns:
      [
        {
          resource: jobs.batch,
          kind: Job,
          metadata: { creationTimestamp: *today },
          spec: {},
          status: { conditions: [Failed=True] },
        },
      ]
  after a bad run, with the next Job not made yet:
    { is: pending, says: no later one has succeeded, spec: *daily, status: *marred, owns: [*old] }
