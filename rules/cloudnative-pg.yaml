# CloudNativePG: cloudnative-pg/cloudnative-pg a95a534db
# From api/v1, pkg/resources/status and internal/controller, and the CRD of cloudnative-pg/plugin-barman-cloud 9967e2c.

# The status names no generation, so the instances and the image are compared with the spec. Ready follows the phase.
# A new image is in the status while the phase is still healthy. The primary is the last pod to get it, and to be
# restarted on request. A cluster that cannot archive its WAL serves until its disk is full.
clusters.postgresql.cnpg.io:
  unless:
    - condition=cnpg.io/hibernation
    - cel: self.metadata.annotations["cnpg.io/hibernation"] == "on"
      says: it is set to hibernate
    - condition=ContinuousArchiving=False
    - cel: self.spec.managed.roles.exists(role, role.name in self.status.managedRolesStatus.cannotReconcile)
      says: 'a role cannot be applied: {.status.managedRolesStatus.cannotReconcile.*[*]}'
  for: ['jsonpath={.status.phase}=Cluster in healthy state', condition=Ready]
  until:
    - cel: self.status.readyInstances == self.spec.instances
      says: '{.status.readyInstances} of {.spec.instances} instances are ready'
    - cel: '!has(self.spec.imageName) || !has(self.status.image) || self.status.image == self.spec.imageName'
      says: its image is still {.status.image}, not {.spec.imageName}
    - cel: >-
        !has(self.spec.imageCatalogRef) || !has(self.status.pgDataImageInfo) ||
        self.status.pgDataImageInfo.majorVersion == self.spec.imageCatalogRef.major
      says: its data is still of PostgreSQL {.status.pgDataImageInfo.majorVersion}, not {.spec.imageCatalogRef.major}
  owned:
    - kind: pods
      when: has(self.status.image)
      where: >-
        owned.metadata.name == self.status.currentPrimary &&
        owned.spec.containers.exists(c, c.name == "postgres" && c.image == self.status.image)
      says: its primary does not run {.status.image} yet
    - kind: pods
      when: '"kubectl.kubernetes.io/restartedAt" in self.metadata.annotations'
      where: >-
        owned.metadata.name == self.status.currentPrimary &&
        owned.metadata.annotations["kubectl.kubernetes.io/restartedAt"] ==
        self.metadata.annotations["kubectl.kubernetes.io/restartedAt"]
      says: its primary has not been restarted yet
  message: ['{.status.phaseReason}']

backups.postgresql.cnpg.io:
  fail_when:
    cel: self.status.phase == "failed"
    says: it has failed
  for: ['jsonpath={.status.phase}=completed']
  message: ['{.status.error}']
scheduledbackups.postgresql.cnpg.io:
  unless: ['jsonpath={.spec.suspend}=true']
  until:
    - &valid
      cel: '!has(self.status.error)'
      says: its spec is not valid
    - cel: has(self.status.lastCheckTime)
      says: the operator has not scheduled it yet
  message: ['{.status.error}']

# The status counts the pods of the pooler's Deployment, ready or not. Only recent versions write a phase.
poolers.postgresql.cnpg.io:
  owned_workloads: true
  unless: ['jsonpath={.spec.pgbouncer.paused}=true']
  until:
    - *valid
    - cel: '!has(self.status.phase) || self.status.phase == "active"'
      says: its phase is {.status.phase}
    - cel: '(has(self.status.instances) ? self.status.instances : 0) == self.spec.instances'
      says: '{.status.instances} of {.spec.instances} pods are there'
  message: ['{.status.phaseReason}', '{.status.error}']

# observedGeneration moves only on success, so an edit that is refused blocks as stale, with its message.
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
