# Velero: vmware-tanzu/velero d30d389b5
# From pkg/apis/velero and pkg/controller.

backups.velero.io: &run
  fail_when:
    cel: self.status.phase in ["Failed", "PartiallyFailed", "FailedValidation"]
    says: its phase is {.status.phase}
  for: ['jsonpath={.status.phase}=Completed']
  message: ['{.status.failureReason}', '{.status.validationErrors[*]}']
restores.velero.io: *run
datauploads.velero.io: &transfer
  fail_when:
    cel: self.status.phase in ["Failed", "Canceled"]
    says: its phase is {.status.phase}
  for: ['jsonpath={.status.phase}=Completed']
  message: ['{.status.message}']
datadownloads.velero.io: *transfer
podvolumebackups.velero.io: *transfer
podvolumerestores.velero.io: *transfer

# FailedValidation only blocks, since nothing tells whether it is from before an edit.
schedules.velero.io:
  unless: ['jsonpath={.spec.paused}=true']
  for: ['jsonpath={.status.phase}=Enabled']
  message: ['{.status.validationErrors[*]}']
backupstoragelocations.velero.io:
  for: ['jsonpath={.status.phase}=Available']
  message: ['{.status.message}']
backuprepositories.velero.io:
  for: ['jsonpath={.status.phase}=Ready']
  message: ['{.status.message}']
# Its schema has a phase, which nothing writes.
volumesnapshotlocations.velero.io: exists
