volumesnapshots.snapshot.storage.k8s.io: &snapshot
  new: { is: pending }
  working: { is: pending, status: { readyToUse: false } }
  ready: { is: ready, status: { readyToUse: true } }
  to be tried again:
    { is: pending, says: no such class, status: { readyToUse: false, error: { message: no such class } } }
volumesnapshotcontents.snapshot.storage.k8s.io: *snapshot
volumegroupsnapshots.groupsnapshot.storage.k8s.io: *snapshot
volumegroupsnapshotcontents.groupsnapshot.storage.k8s.io: *snapshot
