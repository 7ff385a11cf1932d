backups.velero.io: &run
  new: { is: pending }
  working: { is: pending, status: { phase: InProgress } }
  finishing after errors: { is: pending, status: { phase: FinalizingPartiallyFailed } }
  completed: { is: ready, generation: 7, status: { phase: Completed, warnings: 2 } }
  partly failed: { is: failed, says: PartiallyFailed, status: { phase: PartiallyFailed, errors: 1 } }
  invalid:
    { is: failed, says: no such location, status: { phase: FailedValidation, validationErrors: [no such location] } }
  queued: { is: pending, says: Queued, status: { phase: Queued } }
restores.velero.io: *run
datauploads.velero.io: &transfer
  working: { is: pending, status: { phase: InProgress } }
  completed: { is: ready, status: { phase: Completed } }
  failed for good: { is: failed, says: disk full, status: { phase: Failed, message: disk full } }
  canceled: { is: failed, says: its phase is Canceled, status: { phase: Canceled } }
datadownloads.velero.io: *transfer
podvolumebackups.velero.io: *transfer
podvolumerestores.velero.io: *transfer
schedules.velero.io:
  new: { is: pending }
  enabled: { is: ready, status: { phase: Enabled } }
  paused: { is: pending, spec: { paused: true }, status: { phase: Enabled } }
  invalid:
    { is: pending, says: invalid schedule, status: { phase: FailedValidation, validationErrors: [invalid schedule] } }
backupstoragelocations.velero.io:
  new: { is: pending }
  available: { is: ready, status: { phase: Available } }
  unavailable: { is: pending, says: no such bucket, status: { phase: Unavailable, message: no such bucket } }
backuprepositories.velero.io:
  ready: { is: ready, status: { phase: Ready } }
  not ready: { is: pending, says: no such bucket, status: { phase: NotReady, message: no such bucket } }
