kubevirts.kubevirt.io: &operator
  new: { is: pending }
  working:
    { is: pending, status: { phase: Deploying, conditions: [Available=False, Progressing=True, Degraded=False] } }
  ready: { is: ready, status: { phase: Deployed, conditions: [Available=True, Progressing=False, Degraded=False] } }
  upgrading: { is: pending, status: { phase: Deployed, conditions: [Available=True, Progressing=True, Degraded=True] } }
cdis.cdi.kubevirt.io: *operator
virtualmachines.kubevirt.io:
  new: { is: pending, spec: &halted { runStrategy: Halted } }
  working:
    {
      is: pending,
      says: ErrorUnschedulable,
      spec: &always { runStrategy: Always },
      status: { printableStatus: ErrorUnschedulable, conditions: [Ready=False] },
    }
  running:
    {
      is: ready,
      spec: *always,
      status:
        &running { observedGeneration: 1, printableStatus: Running, conditions: [Ready=True, LiveMigratable=False] },
    }
  told to stop a moment ago: { is: pending, generation: 2, spec: *halted, status: *running }
  halted:
    {
      is: ready,
      generation: 2,
      spec: *halted,
      status: &stopped { observedGeneration: 1, printableStatus: Stopped, conditions: [Ready=False] },
    }
  halted by the old field: { is: ready, spec: { running: false }, status: *stopped }
  about to start: { is: pending, spec: { running: true }, status: *stopped }
  halted with its disk to come:
    { is: pending, spec: *halted, status: { printableStatus: Provisioning, conditions: [Ready=False] } }
  in need of a restart:
    { is: pending, spec: *always, status: { printableStatus: Running, conditions: [Ready=True, RestartRequired=True] } }
  paused: { is: pending, spec: *always, status: { printableStatus: Paused, conditions: [Ready=False, Paused=True] } }
virtualmachineinstances.kubevirt.io:
  working: { is: pending, status: { phase: Scheduling, conditions: [Ready=False] } }
  running: { is: ready, status: { phase: Running, conditions: [Ready=True] } }
  failed for good: { is: failed, status: { phase: Failed } }
  about to be replaced:
    { is: pending, metadata: { ownerReferences: [{ kind: VirtualMachine, name: vm }] }, status: { phase: Failed } }
virtualmachineinstancereplicasets.kubevirt.io: &replicas
  new: { is: pending, spec: { replicas: 2 } }
  working: { is: pending, spec: { replicas: 2 }, status: { replicas: 2 } }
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
  failed for good: { is: failed, status: { complete: false, conditions: [Failure=True] } }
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
