kubevirts.kubevirt.io: &operator
  new: { is: pending }
  working:
    { is: pending, status: { phase: Deploying, conditions: [Available=False, Progressing=True, Degraded=False] } }
  ready: { is: ready, status: { phase: Deployed, conditions: [Available=True, Progressing=False, Degraded=False] } }
  upgrading: { is: pending, status: { phase: Deployed, conditions: [Available=True, Progressing=True, Degraded=True] } }
cdis.cdi.kubevirt.io: *operator
virtualmachines.kubevirt.io:
  new: { is: pending, spec: &halted { runStrategy: Halted } }
  running:
    {
      is: ready,
      spec: &always { runStrategy: Always },
      status:
        &running {
          created: true,
          observedGeneration: 1,
          desiredGeneration: 1,
          printableStatus: Running,
          conditions: [Ready=True, LiveMigratable=False],
        },
    }
  unschedulable:
    {
      is: pending,
      says: ErrorUnschedulable,
      spec: *always,
      status: { <<: *running, printableStatus: ErrorUnschedulable, conditions: [Ready=False] },
    }
  without its claim:
    {
      is: pending,
      says: ErrorPvcNotFound,
      spec: *always,
      status: { printableStatus: ErrorPvcNotFound, conditions: ['Ready=False:VMINotExists'] },
    }
  edited a moment ago: { is: pending, says: StaleStatus, generation: 2, spec: *always, status: *running }
  told to stop a moment ago: { is: pending, generation: 2, spec: *halted, status: *running }
  told to stop, and still running:
    {
      is: pending,
      says: meant to be off,
      generation: 2,
      spec: *halted,
      status: { <<: *running, observedGeneration: 2, desiredGeneration: 2 },
    }
  halted:
    {
      is: ready,
      generation: 2,
      spec: *halted,
      status:
        &stopped { observedGeneration: 1, desiredGeneration: 1, printableStatus: Stopped, conditions: [Ready=False] },
    }
  halted by the old field: { is: ready, spec: { running: false }, status: *stopped }
  halted, with its last instance's conditions:
    { is: ready, spec: *halted, status: { <<: *stopped, conditions: [Ready=False, Paused=True, RestartRequired=True] } }
  about to start: { is: pending, spec: { running: true }, status: *stopped }
  halted with its disk to come:
    { is: pending, spec: *halted, status: { printableStatus: Provisioning, conditions: [Ready=False] } }
  halted, with a disk that it has not seen yet:
    {
      is: pending,
      says: its DataVolume,
      spec: &withDisk { runStrategy: Halted, dataVolumeTemplates: [{}] },
      status: &unstarted { printableStatus: Stopped, conditions: [Ready=False] },
      owns: [&disk { resource: datavolumes.cdi.kubevirt.io, kind: DataVolume }],
    }
  halted, with a disk that waits for the first start:
    { is: ready, spec: *withDisk, status: *unstarted, owns: [{ <<: *disk, status: { phase: PendingPopulation } }] }
  in need of a restart:
    {
      is: pending,
      says: 'RestartRequired: it needs a restart: new firmware',
      generation: 2,
      spec: *always,
      status:
        {
          <<: *running,
          desiredGeneration: 2,
          conditions: [Ready=True, { type: RestartRequired, status: 'True', message: new firmware }],
        },
    }
  paused:
    {
      is: pending,
      says: 'PausedByUser: it is paused',
      spec: *always,
      status: { <<: *running, printableStatus: Paused, conditions: [Ready=False, 'Paused=True:PausedByUser'] },
    }
  asked to restart:
    {
      is: pending,
      says: 'asked to Stop, Start',
      spec: *always,
      status: { <<: *running, stateChangeRequests: [{ action: Stop }, { action: Start }] },
    }
  only its instance tells of a hotplug:
    {
      is: pending,
      says: HotVCPUChange,
      generation: 2,
      spec: *always,
      status: &plugged { <<: *running, desiredGeneration: 2 },
      owns:
        [
          &instance {
            resource: virtualmachineinstances.kubevirt.io,
            kind: VirtualMachineInstance,
            status: { phase: Running, conditions: [Ready=True, HotVCPUChange=True] },
          },
        ],
    }
  in a hotplug:
    {
      is: pending,
      says: being changed,
      generation: 2,
      spec: *always,
      status: { <<: *plugged, conditions: [Ready=True, HotMemoryChange=True] },
    }
  after a hotplug:
    {
      is: ready,
      generation: 2,
      spec: *always,
      status: *plugged,
      owns: [{ <<: *instance, status: { phase: Running, conditions: [Ready=True] } }],
    }
  manual, and never started: { is: ready, spec: &manual { runStrategy: Manual }, status: *unstarted }
  manual, and asked to start:
    { is: pending, spec: *manual, status: { <<: *unstarted, stateChangeRequests: [{ action: Start }] } }
  manual, and running: { is: ready, spec: *manual, status: *running }
  manual, and its guest has died: { is: pending, says: Stopped, spec: *manual, status: { <<: *stopped, created: true } }
virtualmachineinstances.kubevirt.io:
  working: { is: pending, status: { phase: Scheduling, conditions: [Ready=False] } }
  running: { is: ready, status: { phase: Running, conditions: [Ready=True] } }
  failed for good: { is: failed, status: { phase: Failed } }
  about to be replaced:
    { is: pending, metadata: { ownerReferences: [{ kind: VirtualMachine, name: vm }] }, status: { phase: Failed } }
virtualmachineinstancereplicasets.kubevirt.io: &replicas
  new: { is: pending, spec: { replicas: 2 } }
  working: { is: pending, says: none of 2 machines are ready, spec: { replicas: 2 }, status: { replicas: 2 } }
  ready: { is: ready, spec: { replicas: 2 }, status: { replicas: 2, readyReplicas: 2 } }
  at zero: { is: ready, spec: { replicas: 0 }, status: { labelSelector: app=vm } }
virtualmachinepools.pool.kubevirt.io: *replicas
virtualmachineinstancemigrations.kubevirt.io: &once
  new: { is: pending }
  done: { is: ready, status: { phase: Succeeded } }
  failed for good: { is: failed, status: { phase: Failed } }
virtualmachineclones.clone.kubevirt.io: *once
virtualmachinesnapshots.snapshot.kubevirt.io:
  working: { is: pending, status: { phase: InProgress, readyToUse: false } }
  ready: { is: ready, status: { phase: Succeeded, readyToUse: true } }
  failed for good: { is: failed, status: { phase: Failed, readyToUse: false } }
virtualmachinerestores.snapshot.kubevirt.io:
  working: { is: pending, status: { complete: false, conditions: [Progressing=True] } }
  done: { is: ready, status: { complete: true, conditions: [Ready=True] } }
  failed for good:
    {
      is: failed,
      says: its target is running,
      status: { complete: false, conditions: ['Failure=True:its target is running'] },
    }
virtualmachineexports.export.kubevirt.io:
  working: { is: pending, status: { phase: Pending } }
  ready: { is: ready, status: { phase: Ready } }
datavolumes.cdi.kubevirt.io:
  waiting for a consumer: { is: pending, says: WaitForFirstConsumer, status: { phase: WaitForFirstConsumer } }
  to be tried again:
    {
      is: pending,
      says: got 404,
      status: { phase: ImportInProgress, conditions: [{ type: Running, status: 'False', message: got 404 }] },
    }
  imported: { is: ready, status: { phase: Succeeded, conditions: [Bound=True, Ready=True, Running=False] } }
dataimportcrons.cdi.kubevirt.io:
  outdated: { is: pending, status: { conditions: [UpToDate=False, Progressing=True] } }
  up to date: { is: ready, status: { conditions: [UpToDate=True, Progressing=False] } }
datasources.cdi.kubevirt.io:
  without its source: { is: pending, status: { conditions: [Ready=False] } }
  ready: { is: ready, status: { conditions: [Ready=True] } }
