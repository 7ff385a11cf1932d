# CloudNativePG: cloudnative-pg/cloudnative-pg a95a534db
# From api/v1, pkg/resources/status and internal/controller, and the CRD of cloudnative-pg/plugin-barman-cloud 9967e2c.

# The status names no generation, so the instances and the image are compared with the spec. Ready follows the phase.
# A cluster that cannot archive its WAL serves until its disk is full.
clusters.postgresql.cnpg.io:
  unless: [condition=cnpg.io/hibernation, condition=ContinuousArchiving=False]
  for: ['jsonpath={.status.phase}=Cluster in healthy state', condition=Ready]
  until: >-
    self.status.readyInstances == self.spec.instances &&
    (!has(self.spec.imageName) || !has(self.status.image) || self.status.image == self.spec.imageName)
  message: ['{.status.phaseReason}']

backups.postgresql.cnpg.io:
  fail_when: self.status.phase == "failed"
  for: ['jsonpath={.status.phase}=completed']
  message: ['{.status.error}']
scheduledbackups.postgresql.cnpg.io:
  unless: ['jsonpath={.spec.suspend}=true']
  until: has(self.status.lastCheckTime) && !has(self.status.error)
  message: ['{.status.error}']

# The status counts the pods of the pooler's Deployment, ready or not. Only recent versions write a phase.
poolers.postgresql.cnpg.io:
  owned_workloads: true
  unless: ['jsonpath={.spec.pgbouncer.paused}=true']
  until: >-
    (has(self.status.instances) ? self.status.instances : 0) == self.spec.instances &&
    (!has(self.status.phase) || self.status.phase == "active") && !has(self.status.error)
  message: ['{.status.phaseReason}', '{.status.error}']

databases.postgresql.cnpg.io: &applied
  for: ['jsonpath={.status.applied}=true']
  message: ['{.status.message}']
databaseroles.postgresql.cnpg.io: *applied
publications.postgresql.cnpg.io: *applied
subscriptions.postgresql.cnpg.io: *applied

clusterimagecatalogs.postgresql.cnpg.io: exists
imagecatalogs.postgresql.cnpg.io: exists
# The status holds only the window of backups that were made.
objectstores.barmancloud.cnpg.io: exists
