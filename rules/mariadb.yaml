# MariaDB Operator: mariadb-operator/mariadb-operator 8970edf8
# From api/v1alpha1, pkg/condition, pkg/controller and internal/controller.

# No kind has a generation in its status. The operator writes Ready from the StatefulSet before it does anything else.
# So Ready is True before an edit has reached the pods, and before a new server has been restored or has joined the
# others. Versions before 25.10 have replicationStatus in place of the condition ReplicationConfigured.
mariadbs.k8s.mariadb.com:
  owned_workloads: true
  unless:
    - &suspended jsonpath={.spec.suspend}=true
    - condition=Updated=False
    - cel: >-
        self.spec.replication.enabled && !has(self.spec.maxScaleRef) &&
        self.spec.replication.primary.podIndex != self.status.currentPrimaryPodIndex
      says: its primary is pod {.status.currentPrimaryPodIndex}, not yet {.spec.replication.primary.podIndex}
    - cel: >-
        self.spec.galera.enabled && !has(self.spec.maxScaleRef) &&
        self.spec.galera.primary.podIndex != self.status.currentPrimaryPodIndex
      says: its primary is pod {.status.currentPrimaryPodIndex}, not yet {.spec.galera.primary.podIndex}
  for: [condition=Ready]
  until:
    - &replicas
      cel: self.status.replicas == self.spec.replicas
      says: '{.status.replicas} of {.spec.replicas} replicas are ready'
    - cel: >-
        !has(self.spec.bootstrapFrom) ||
        self.status.conditions.exists(c, c.type == "BackupRestored" && c.status == "True")
      says: its backup has not been restored yet
    - cel: >-
        !has(self.spec.bootstrapFrom) || !has(self.spec.bootstrapFrom.pointInTimeRecoveryRef) ||
        self.status.conditions.exists(c, c.type == "BinlogsReplayed" && c.status == "True")
      says: its binary logs have not been replayed yet
    - cel: >-
        !has(self.spec.galera) || !has(self.spec.galera.enabled) || !self.spec.galera.enabled ||
        self.status.conditions.exists(c, c.type == "GaleraReady" && c.status == "True")
      says: its Galera cluster is not ready
    - cel: >-
        !has(self.spec.replication) || !has(self.spec.replication.enabled) || !self.spec.replication.enabled ||
        self.status.conditions.exists(c, c.type == "ReplicationConfigured" && c.status == "True") ||
        self.status.replicationStatus.all(pod, self.status.replicationStatus[pod] != "NotConfigured")
      says: its replication is not set up yet

# Ready says that no server is down, which is also so before MaxScale has been given any.
maxscales.k8s.mariadb.com:
  owned_workloads: true
  unless: [*suspended]
  for: [condition=Ready]
  until:
    - *replicas
    - cel: size(self.status.servers) > 0
      says: it has no servers yet

connections.k8s.mariadb.com: general
databases.k8s.mariadb.com: general
externalmariadbs.k8s.mariadb.com: general
grants.k8s.mariadb.com: general
users.k8s.mariadb.com: general

# Complete is also True when the Job has failed. The reason Failed is another matter: it means that no Job could be made
# yet, and the operator tries again.
restores.k8s.mariadb.com:
  fail_when: &failed
    cel: '!has(self.spec.schedule) && self.status.conditions.exists(c, c.type == "Complete" && c.reason == "JobFailed")'
    says: its Job has failed
  for: [condition=Complete]
  owned: &job [{ kind: jobs.batch, optional: true, when: '!has(self.spec.schedule)' }]

# With a schedule, Complete is False until a run of the CronJob has succeeded, and while one is under way. Only the
# message tells "Scheduled" from "Failed", which means that the last run failed after an earlier one had succeeded.
backups.k8s.mariadb.com: &run
  fail_when: *failed
  unless: [&paused 'jsonpath={.spec.schedule.suspend}=true']
  until:
    cel: >-
      self.status.conditions.exists(c, c.type == "Complete" &&
      (c.status == "True" || c.message == "Scheduled" || c.reason == "CronJobRunning"))
    says: &incomplete 'it is not complete: {.status.conditions[?(@.type=="Complete")].message}'
  owned: *job
sqljobs.k8s.mariadb.com: *run

# The operator makes these Jobs itself, the first at once unless the schedule says otherwise. It keeps failed ones, and
# says JobFailed for as long as there is any. So under a schedule the newest Job decides.
physicalbackups.k8s.mariadb.com:
  observed_when:
    cel: >-
      !has(self.spec.schedule) || !has(self.spec.schedule.onDemand) ||
      has(self.spec.schedule.suspend) && self.spec.schedule.suspend ||
      self.spec.schedule.onDemand == self.status.lastScheduleOnDemand
    says: the backup on demand {.spec.schedule.onDemand} has not been started
  fail_when: *failed
  unless: [*paused]
  until:
    - cel: self.status.conditions.exists(c, c.type == "Complete" && (c.status == "True" || c.message == "Scheduled"))
      says: *incomplete
    - cel: >-
        self.status.conditions.exists(c, c.type == "Complete" && c.status == "True") ||
        !self.spec.schedule.immediate && !has(self.status.lastScheduleTime)
      says: its first backup has not been taken yet
  owned:
    - kind: jobs.batch
      optional: true
      where: &newest owned.metadata.creationTimestamp >= self.status.lastScheduleTime
    - kind: jobs.batch
      when: self.status.conditions.exists(c, c.type == "Complete" && c.reason == "JobFailed")
      where: *newest
      says: one of its Jobs has failed, and no later one has succeeded

# The status holds only the last time that can be recovered.
pointintimerecoveries.k8s.mariadb.com: exists
