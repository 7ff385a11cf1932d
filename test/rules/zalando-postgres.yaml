postgresqls.acid.zalan.do:
  new: { is: pending, says: no controller has written its status }
  working: { is: pending, says: its status is Creating, status: { PostgresClusterStatus: Creating } }
  running: { is: ready, status: &running { PostgresClusterStatus: Running } }
  running with owner references: { is: ready, pods: ready, status: *running }
  running before its pods are: { is: pending, pods: down, status: *running }
  taking up an edit: { is: pending, says: Updating, generation: 2, status: { PostgresClusterStatus: Updating } }
  to be created again: { is: pending, says: CreateFailed, status: { PostgresClusterStatus: CreateFailed } }
  to be updated again: { is: pending, says: UpdateFailed, status: { PostgresClusterStatus: UpdateFailed } }
  to be synced again: { is: pending, says: SyncFailed, status: { PostgresClusterStatus: SyncFailed } }
  not named after its team: { is: pending, says: Invalid, status: { PostgresClusterStatus: Invalid } }
