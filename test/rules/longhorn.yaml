volumes.longhorn.io:
  new: { is: pending }
  in use:
    {
      is: ready,
      spec: &used { nodeID: n1 },
      status:
        &attached {
          state: attached,
          robustness: healthy,
          restoreRequired: false,
          isStandby: false,
          cloneStatus: { state: '' },
          conditions: [Scheduled=True],
        },
    }
  unused:
    {
      is: ready,
      spec: &unused { nodeID: '' },
      status:
        &detached {
          state: detached,
          robustness: unknown,
          restoreRequired: false,
          isStandby: false,
          cloneStatus: { state: '' },
          conditions: [Scheduled=True],
        },
    }
  about to attach: { is: pending, spec: *used, status: *detached }
  with no room:
    {
      is: pending,
      spec: *unused,
      status:
        {
          state: detached,
          robustness: unknown,
          restoreRequired: false,
          isStandby: false,
          cloneStatus: { state: '' },
          conditions: [Scheduled=False],
        },
    }
  restoring:
    {
      is: pending,
      spec: *used,
      status:
        {
          state: attached,
          robustness: healthy,
          restoreRequired: true,
          isStandby: false,
          cloneStatus: { state: '' },
          conditions: [Scheduled=True],
        },
    }
  standby:
    {
      is: ready,
      spec: *used,
      status:
        {
          state: attached,
          robustness: healthy,
          restoreRequired: true,
          isStandby: true,
          cloneStatus: { state: '' },
          conditions: [Scheduled=True],
        },
    }
  cloning:
    {
      is: pending,
      spec: *used,
      status:
        {
          state: attached,
          robustness: healthy,
          restoreRequired: false,
          isStandby: false,
          cloneStatus: { state: 'initiated' },
          conditions: [Scheduled=True],
        },
    }
  degraded:
    {
      is: pending,
      says: degraded,
      spec: *used,
      status:
        {
          state: attached,
          robustness: degraded,
          restoreRequired: false,
          isStandby: false,
          cloneStatus: { state: '' },
          conditions: [Scheduled=True],
        },
    }
  faulted:
    {
      is: pending,
      says: faulted,
      spec: *unused,
      status:
        {
          state: detached,
          robustness: faulted,
          restoreRequired: false,
          isStandby: false,
          cloneStatus: { state: '' },
          conditions: [Scheduled=True],
        },
    }
  about to detach: { is: pending, says: it is attached, spec: *unused, status: *attached }
  a clone that has not begun:
    { is: pending, says: not begun to clone, spec: &clone { nodeID: '', dataSource: 'vol://b' }, status: *detached }
  cloned: { is: ready, spec: *clone, status: { <<: *detached, cloneStatus: { state: completed } } }
  to be cloned again:
    { is: pending, spec: *clone, status: { <<: *detached, cloneStatus: { state: failed, attemptCount: 3 } } }
  with no attempt to clone left:
    {
      is: failed,
      says: every attempt,
      spec: *clone,
      status: { <<: *detached, cloneStatus: { state: failed, attemptCount: 10 } },
    }
  expanding: { is: pending, says: being expanded, spec: *used, status: { <<: *attached, expansionRequired: true } }
  given a new engine:
    {
      is: pending,
      says: its engine is still e:1,
      spec: { nodeID: n1, image: 'e:2' },
      status: { <<: *attached, currentImage: 'e:1' },
    }
  on its new engine:
    {
      is: ready,
      spec: { nodeID: n1, image: 'e:2', dataSource: '' },
      status: { <<: *attached, currentImage: 'e:2', expansionRequired: false },
    }
nodes.longhorn.io:
  ready:
    {
      is: ready,
      spec: &disk { disks: { d1: {} } },
      status:
        {
          conditions: [Ready=True, HugePagesAvailable=False],
          diskStatus: { d1: { conditions: [{ type: Ready, status: 'True' }] } },
        },
    }
  with a new disk: { is: pending, spec: *disk, status: { conditions: [Ready=True], diskStatus: {} } }
  with a bad disk:
    {
      is: pending,
      spec: *disk,
      status: { conditions: [Ready=True], diskStatus: { d1: { conditions: [{ type: Ready, status: 'False' }] } } },
    }
  down: { is: pending, status: { conditions: [Ready=False] } }
backuptargets.longhorn.io:
  not set up: { is: ready, spec: { backupTargetURL: '' }, status: { available: false } }
  available: { is: ready, spec: &url { backupTargetURL: 's3://b@r/' }, status: { available: true } }
  unavailable:
    {
      is: pending,
      says: denied,
      spec: *url,
      status: { available: false, conditions: [{ type: Unavailable, status: 'True', message: denied }] },
    }
  never asked to sync: { is: ready, spec: { <<: *url, syncRequestedAt: null }, status: { available: true } }
  synced:
    {
      is: ready,
      spec: &asked { <<: *url, syncRequestedAt: '2026-01-02T00:00:00Z' },
      status: { available: true, lastSyncedAt: '2026-01-02T00:00:00Z' },
    }
  asked to sync a moment ago:
    { is: pending, says: is not done, spec: *asked, status: { available: true, lastSyncedAt: '2026-01-01T00:00:00Z' } }
  in its first sync: { is: pending, says: is not done, spec: *asked, status: { available: true, lastSyncedAt: null } }
backups.longhorn.io:
  working: { is: pending, status: { state: InProgress } }
  completed: { is: ready, status: { state: Completed } }
  failed for good: { is: failed, says: denied, status: { state: Error, error: denied } }
systembackups.longhorn.io:
  working: { is: pending, status: { state: Uploading } }
  ready: { is: ready, status: { state: Ready } }
  failed for good: { is: failed, status: { state: Error } }
systemrestores.longhorn.io:
  working: { is: pending, status: { state: Restoring } }
  completed: { is: ready, status: { state: Completed } }
  failed for good: { is: failed, status: { state: Error } }
snapshots.longhorn.io:
  delayed: { is: pending, says: not running, status: { readyToUse: false, error: the engine is not running } }
  ready: { is: ready, status: { readyToUse: true } }
backingimages.longhorn.io:
  on no disk yet: { is: pending, status: { diskFileStatusMap: {} } }
  ready: { is: ready, status: { diskFileStatusMap: { d1: { state: ready } } } }
  with a bad copy:
    {
      is: pending,
      says: checksum,
      status: { diskFileStatusMap: { d1: { state: ready }, d2: { state: failed, message: wrong checksum } } },
    }
engineimages.longhorn.io:
  working: { is: pending, status: { state: deploying } }
  deployed: { is: ready, status: { state: deployed } }
  incompatible: { is: pending, says: incompatible, status: { state: deployed, incompatible: true } }
settings.longhorn.io:
  of an old version: { is: ready, value: '2' }
  applied: { is: ready, status: { applied: true } }
  not applied: { is: pending, status: { applied: false } }
