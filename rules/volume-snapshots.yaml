# Volume snapshots: kubernetes-csi/external-snapshotter afb2f0d85
# From client/config/crd, pkg/common-controller and pkg/sidecar-controller.

# The controllers try again after an error, and clear it when they succeed.
volumesnapshots.snapshot.storage.k8s.io: &snapshot
  for: ['jsonpath={.status.readyToUse}=true']
  message: ['{.status.error.message}']
volumesnapshotcontents.snapshot.storage.k8s.io: *snapshot
volumegroupsnapshots.groupsnapshot.storage.k8s.io: *snapshot
volumegroupsnapshotcontents.groupsnapshot.storage.k8s.io: *snapshot

volumesnapshotclasses.snapshot.storage.k8s.io: exists
volumegroupsnapshotclasses.groupsnapshot.storage.k8s.io: exists
