# Longhorn: longhorn/longhorn-manager 5ddaa369f
# From k8s/pkg/apis/longhorn/v1beta2 and controller/.

# A volume that nothing uses is detached, and its robustness is unknown. A standby volume never stops restoring. A clone
# has no state until its source is attached, and is tried ten times.
volumes.longhorn.io:
  fail_when:
    cel: self.status.cloneStatus.state == "failed" && self.status.cloneStatus.attemptCount >= 10
    says: every attempt to clone {.spec.dataSource} has failed
  unless:
    - jsonpath={.status.robustness}=faulted
    - jsonpath={.status.robustness}=degraded
    - jsonpath={.status.cloneStatus.state}=initiated
    - jsonpath={.status.cloneStatus.state}=copy-completed-awaiting-healthy
    - jsonpath={.status.cloneStatus.state}=failed
    - cel: self.spec.dataSource != "" && self.status.cloneStatus.state == ""
      says: it has not begun to clone {.spec.dataSource}
    - cel: self.status.expansionRequired
      says: it is being expanded
    - cel: self.status.currentImage != "" && self.status.currentImage != self.spec.image
      says: its engine is still {.status.currentImage}, not {.spec.image}
  for: [condition=Scheduled]
  until:
    - cel: self.spec.nodeID == "" || self.status.state == "attached"
      says: it is {.status.state}, and is to be attached to {.spec.nodeID}
    - cel: self.spec.nodeID != "" || self.status.state == "detached"
      says: it is {.status.state}, and is to be detached
    - cel: self.status.state == "detached" || self.status.robustness == "healthy"
      says: its robustness is {.status.robustness}
    - cel: '!self.status.restoreRequired || self.status.isStandby'
      says: it is being restored

# Other conditions, such as Multipathd and HugePagesAvailable, are False on many nodes that work.
nodes.longhorn.io:
  for: [condition=Ready]
  until:
    cel: >-
      !has(self.spec.disks) || self.spec.disks.all(disk,
      self.status.diskStatus[disk].conditions.exists(c, c.type == "Ready" && c.status == "True"))
    says: one of its disks is not ready
  message: ['{.status.diskStatus.*.conditions[?(@.status=="False")].message}']

# Longhorn makes a target named default, which has no URL until backups are set up. A target stays available until a
# sync finds otherwise, and also if Longhorn cannot read its credentials.
backuptargets.longhorn.io:
  exists_when: self.spec.backupTargetURL == ""
  observed_when:
    cel: >-
      !self.status.available || !has(self.spec.syncRequestedAt) || self.spec.syncRequestedAt == null ||
      self.spec.syncRequestedAt <= self.status.lastSyncedAt
    says: the sync that was asked for at {.spec.syncRequestedAt} is not done
  for: ['jsonpath={.status.available}=true']
backups.longhorn.io:
  fail_when: &error
    cel: self.status.state == "Error"
    says: its state is Error
  for: ['jsonpath={.status.state}=Completed']
  message: ['{.status.error}']
systembackups.longhorn.io:
  fail_when: *error
  for: ['jsonpath={.status.state}=Ready']
systemrestores.longhorn.io:
  fail_when: *error
  for: ['jsonpath={.status.state}=Completed']
snapshots.longhorn.io:
  for: ['jsonpath={.status.readyToUse}=true']
  message: ['{.status.error}']
backingimages.longhorn.io:
  until:
    - cel: size(self.status.diskFileStatusMap) > 0
      says: it is on no disk yet
    - cel: self.status.diskFileStatusMap.all(disk, self.status.diskFileStatusMap[disk].state == "ready")
      says: its copies are {.status.diskFileStatusMap.*.state}
  message: ['{.status.diskFileStatusMap.*.message}']
# An image that turns out to be incompatible keeps the state that it had.
engineimages.longhorn.io:
  unless:
    - cel: self.status.incompatible
      says: it is incompatible with this version of Longhorn
  for: ['jsonpath={.status.state}=deployed']
# Old versions give a setting no status.
settings.longhorn.io:
  exists_when: '!has(self.status)'
  for: ['jsonpath={.status.applied}=true']
recurringjobs.longhorn.io: exists
