# Longhorn: longhorn/longhorn-manager 5ddaa369f
# From k8s/pkg/apis/longhorn/v1beta2 and controller/.

# A volume that nothing uses is detached, and its robustness is unknown. A standby volume never stops restoring.
volumes.longhorn.io:
  unless:
    - jsonpath={.status.robustness}=faulted
    - jsonpath={.status.robustness}=degraded
    - jsonpath={.status.cloneStatus.state}=initiated
    - jsonpath={.status.cloneStatus.state}=copy-completed-awaiting-healthy
    - jsonpath={.status.cloneStatus.state}=failed
  for: [condition=Scheduled]
  until: >-
    (self.status.state == "attached" && self.status.robustness == "healthy" ||
    self.status.state == "detached" && self.spec.nodeID == "") &&
    (!self.status.restoreRequired || self.status.isStandby)

# Other conditions, such as Multipathd and HugePagesAvailable, are False on many nodes that work.
nodes.longhorn.io:
  for: [condition=Ready]
  until: >-
    !has(self.spec.disks) || self.spec.disks.all(disk,
    self.status.diskStatus[disk].conditions.exists(c, c.type == "Ready" && c.status == "True"))
  message: ['{.status.diskStatus.*.conditions[?(@.status=="False")].message}']

# Longhorn makes a target named default, which has no URL until backups are set up.
backuptargets.longhorn.io:
  exists_when: self.spec.backupTargetURL == ""
  for: ['jsonpath={.status.available}=true']
backups.longhorn.io:
  fail_when: self.status.state == "Error"
  for: ['jsonpath={.status.state}=Completed']
  message: ['{.status.error}']
systembackups.longhorn.io:
  fail_when: self.status.state == "Error"
  for: ['jsonpath={.status.state}=Ready']
systemrestores.longhorn.io:
  fail_when: self.status.state == "Error"
  for: ['jsonpath={.status.state}=Completed']
snapshots.longhorn.io:
  for: ['jsonpath={.status.readyToUse}=true']
  message: ['{.status.error}']
backingimages.longhorn.io:
  until: >-
    size(self.status.diskFileStatusMap) > 0 &&
    self.status.diskFileStatusMap.all(disk, self.status.diskFileStatusMap[disk].state == "ready")
  message: ['{.status.diskFileStatusMap.*.message}']
engineimages.longhorn.io: jsonpath={.status.state}=deployed
# Old versions give a setting no status.
settings.longhorn.io:
  exists_when: '!has(self.status)'
  for: ['jsonpath={.status.applied}=true']
recurringjobs.longhorn.io: exists
