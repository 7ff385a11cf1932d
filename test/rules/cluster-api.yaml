clusters.cluster.x-k8s.io:
  new: { is: pending }
  v1beta1, only its infrastructure is up:
    {
      is: pending,
      status: { observedGeneration: 1, phase: Provisioned, conditions: [Ready=True, ControlPlaneInitialized=False] },
    }
  v1beta1, ready:
    {
      is: ready,
      status:
        &old { observedGeneration: 1, phase: Provisioned, conditions: [Ready=True, ControlPlaneInitialized=True] },
    }
  v1beta1, paused: { is: pending, spec: { paused: true }, status: *old }
  ready:
    {
      is: ready,
      status:
        &up {
          observedGeneration: 1,
          phase: Provisioned,
          conditions:
            [
              Available=True,
              ControlPlaneInitialized=True,
              RollingOut=False,
              ScalingUp=False,
              Paused=False,
              WorkerMachinesReady=True,
            ],
        },
    }
  edited a moment ago: { is: pending, generation: 2, status: *up }
  rolling out:
    {
      is: pending,
      status:
        {
          observedGeneration: 1,
          phase: Provisioned,
          conditions: [Available=True, ControlPlaneInitialized=True, RollingOut=True],
        },
    }
  its state is unknown:
    {
      is: pending,
      status:
        { observedGeneration: 1, phase: Provisioned, conditions: [Available=Unknown, ControlPlaneInitialized=True] },
    }
  an upgrade waits:
    {
      is: pending,
      status:
        {
          observedGeneration: 1,
          phase: Provisioned,
          conditions: [Available=True, ControlPlaneInitialized=True, TopologyReconciled=False],
        },
    }
  edited after its control plane was initialized:
    {
      is: ready,
      generation: 3,
      spec: &topology { topology: { version: v1.34.0 } },
      status:
        {
          observedGeneration: 3,
          phase: Provisioned,
          conditions:
            [
              &available { type: Available, status: 'True', observedGeneration: 3 },
              &initialized { type: ControlPlaneInitialized, status: 'True', observedGeneration: 2 },
              { type: TopologyReconciled, status: 'True', observedGeneration: 3 },
            ],
        },
    }
  its topology is of the last generation:
    {
      is: pending,
      says: StaleStatus,
      generation: 3,
      spec: *topology,
      status:
        {
          observedGeneration: 3,
          phase: Provisioned,
          conditions:
            [
              *available,
              *initialized,
              &oldTopology { type: TopologyReconciled, status: 'True', observedGeneration: 2 },
            ],
        },
    }
  v1beta1, its topology is of the last generation:
    {
      is: pending,
      says: present topology,
      generation: 3,
      spec: *topology,
      status:
        &nested {
          observedGeneration: 3,
          phase: Provisioned,
          conditions: [Ready=True, ControlPlaneInitialized=True, TopologyReconciled=True],
          v1beta2:
            { conditions: [{ type: ControlPlaneInitialized, status: 'True', observedGeneration: 1 }, *oldTopology] },
        },
    }
  v1beta1, its topology is reconciled:
    { is: ready, generation: 2, spec: *topology, status: { <<: *nested, observedGeneration: 2 } }
  its workers have not taken an edit up:
    {
      is: pending,
      says: its MachineDeployment,
      status: *up,
      owns:
        [
          {
            resource: machinedeployments.cluster.x-k8s.io,
            kind: MachineDeployment,
            generation: 2,
            spec: { replicas: 1 },
            status:
              &worker {
                observedGeneration: 1,
                replicas: 1,
                availableReplicas: 1,
                updatedReplicas: 1,
                conditions: [Available=True],
              },
          },
        ],
    }
  its workers are up:
    {
      is: ready,
      status: *old,
      owns:
        [
          {
            resource: machinedeployments.cluster.x-k8s.io,
            kind: MachineDeployment,
            spec: { replicas: 1 },
            status: *worker,
          },
        ],
    }
  some workers are paused:
    {
      is: ready,
      status: *up,
      owns:
        [
          {
            resource: machinedeployments.cluster.x-k8s.io,
            kind: MachineDeployment,
            spec: { replicas: 1, paused: true },
            status: *worker,
          },
        ],
    }

machines.cluster.x-k8s.io:
  new: { is: pending }
  v1beta1, no node yet:
    { is: pending, status: { observedGeneration: 1, phase: Provisioned, conditions: [Ready=True, NodeHealthy=False] } }
  running: { is: ready, status: { observedGeneration: 1, phase: Running, conditions: [Ready=True, NodeHealthy=True] } }
  failed:
    {
      is: failed,
      says: instance is gone,
      status: { observedGeneration: 1, phase: Failed, failureMessage: the instance is gone },
    }

machinedeployments.cluster.x-k8s.io:
  new: { is: pending, spec: &two { replicas: 2 } }
  v1beta1, ready:
    {
      is: ready,
      spec: *two,
      status:
        {
          observedGeneration: 1,
          replicas: 2,
          availableReplicas: 2,
          updatedReplicas: 2,
          conditions: [Ready=True, Available=True],
        },
    }
  v1beta1, old machines:
    {
      is: pending,
      spec: *two,
      status:
        {
          observedGeneration: 1,
          replicas: 2,
          availableReplicas: 2,
          updatedReplicas: 0,
          conditions: [Ready=True, Available=True],
        },
    }
  ready:
    {
      is: ready,
      metadata: &first { annotations: { machinedeployment.clusters.x-k8s.io/revision: '1' } },
      owns:
        [
          &firstSet {
            resource: machinesets.cluster.x-k8s.io,
            kind: MachineSet,
            metadata: *first,
            spec: *two,
            status: { observedGeneration: 1, replicas: 2, availableReplicas: 2 },
          },
        ],
      spec: *two,
      status:
        &rolled {
          observedGeneration: 1,
          replicas: 2,
          availableReplicas: 2,
          upToDateReplicas: 2,
          conditions: [Available=True, RollingOut=False],
        },
    }
  edited a moment ago: { is: pending, generation: 2, spec: *two, status: *rolled }
  a new template, and the old machines count as up to date:
    {
      is: pending,
      says: present template does not have 2 machines,
      generation: 2,
      metadata: &second { annotations: { machinedeployment.clusters.x-k8s.io/revision: '2' } },
      spec: *two,
      status: &seen { <<: *rolled, observedGeneration: 2 },
      owns:
        [
          *firstSet,
          { resource: machinesets.cluster.x-k8s.io, kind: MachineSet, metadata: *second, spec: { replicas: 1 } },
        ],
    }
  its new MachineSet has no machines yet:
    {
      is: pending,
      says: its MachineSet,
      generation: 2,
      metadata: *second,
      spec: *two,
      status: *seen,
      owns: [*firstSet, { resource: machinesets.cluster.x-k8s.io, kind: MachineSet, metadata: *second, spec: *two }],
    }
  an empty MachineSet stays behind:
    {
      is: ready,
      metadata: *second,
      spec: *two,
      status: *rolled,
      owns: [{ <<: *firstSet, generation: 2, spec: { replicas: 0 } }, { <<: *firstSet, metadata: *second }],
    }
  a machine does not come up:
    {
      is: pending,
      says: out of quota,
      spec: *two,
      status:
        {
          observedGeneration: 1,
          replicas: 2,
          availableReplicas: 1,
          upToDateReplicas: 2,
          conditions: [Available=True, { type: MachinesReady, status: 'False', message: out of quota }],
        },
    }
  paused: { is: pending, spec: { replicas: 2, paused: true }, status: *rolled }
  one old machine is left:
    {
      is: pending,
      spec: *two,
      status:
        { observedGeneration: 1, replicas: 3, availableReplicas: 2, upToDateReplicas: 2, conditions: [Available=True] },
    }
  at zero:
    {
      is: ready,
      metadata: *first,
      owns: [{ <<: *firstSet, spec: { replicas: 0 }, status: { observedGeneration: 1, replicas: 0 } }],
      spec: { replicas: 0 },
      status:
        { observedGeneration: 1, replicas: 0, availableReplicas: 0, upToDateReplicas: 0, conditions: [Available=True] },
    }

kubeadmcontrolplanes.controlplane.cluster.x-k8s.io:
  new: { is: pending, spec: &three { replicas: 3, version: v1.33.0 } }
  v1beta1, ready:
    {
      is: ready,
      spec: *three,
      status:
        {
          observedGeneration: 1,
          version: v1.33.0,
          replicas: 3,
          readyReplicas: 3,
          updatedReplicas: 3,
          conditions: [Ready=True, Available=True],
        },
    }
  ready:
    {
      is: ready,
      spec: *three,
      status:
        &plane {
          observedGeneration: 1,
          version: v1.33.0,
          replicas: 3,
          readyReplicas: 3,
          upToDateReplicas: 3,
          conditions: [Available=True, EtcdClusterHealthy=True],
        },
    }
  at the old version:
    { is: pending, says: 'at v1.33.0, not v1.34.0', spec: { replicas: 3, version: v1.34.0 }, status: *plane }
  one of three:
    {
      is: pending,
      spec: *three,
      status:
        {
          observedGeneration: 1,
          version: v1.33.0,
          replicas: 1,
          readyReplicas: 1,
          upToDateReplicas: 1,
          conditions: [Available=True],
        },
    }
  etcd is unhealthy:
    {
      is: pending,
      spec: *three,
      status:
        {
          observedGeneration: 1,
          version: v1.33.0,
          replicas: 3,
          readyReplicas: 3,
          upToDateReplicas: 3,
          conditions: [Available=True, EtcdClusterHealthy=False],
        },
    }

machinesets.cluster.x-k8s.io:
  new: { is: pending, spec: { replicas: 0 } }
  one of two:
    {
      is: pending,
      says: 1 of 2 machines are available,
      spec: *two,
      status: { observedGeneration: 1, replicas: 2, availableReplicas: 1 },
    }
  ready: { is: ready, spec: *two, status: { observedGeneration: 1, replicas: 2, availableReplicas: 2 } }
  at zero: { is: ready, spec: { replicas: 0 }, status: { observedGeneration: 1, replicas: 0 } }

machinepools.cluster.x-k8s.io:
  its nodes are not ready:
    { is: pending, spec: *two, status: { observedGeneration: 1, phase: ScalingUp, replicas: 2, availableReplicas: 2 } }
  ready: { is: ready, spec: *two, status: { observedGeneration: 1, phase: Running, replicas: 2, availableReplicas: 2 } }

machinehealthchecks.cluster.x-k8s.io:
  ready: { is: ready, status: { observedGeneration: 1, conditions: [RemediationAllowed=True] } }
  too many are unhealthy: { is: pending, status: { observedGeneration: 1, conditions: [RemediationAllowed=False] } }

clusterclasses.cluster.x-k8s.io:
  new: { is: pending }
  v1beta1, ready: { is: ready, status: { observedGeneration: 1, conditions: [VariablesReconciled=True] } }
  ready: { is: ready, status: { observedGeneration: 1, conditions: [VariablesReady=True, Paused=False] } }
  bad variables: { is: pending, status: { observedGeneration: 1, conditions: [VariablesReady=False] } }

clusterresourcesets.addons.cluster.x-k8s.io:
  new: { is: pending }
  selects no cluster: { is: ready, status: { observedGeneration: 1 } }
  applied: { is: ready, status: { observedGeneration: 1, conditions: [ResourcesApplied=True] } }
  not applied:
    {
      is: pending,
      says: 'NotApplied: ',
      status: { observedGeneration: 1, conditions: ['ResourcesApplied=False:NotApplied'] },
    }
  edited a moment ago:
    { is: pending, generation: 2, status: { observedGeneration: 1, conditions: [ResourcesApplied=True] } }
  edited to select no cluster:
    {
      is: ready,
      generation: 2,
      status:
        { observedGeneration: 2, conditions: [{ type: ResourcesApplied, status: 'False', observedGeneration: 1 }] },
    }

kubeadmconfigs.bootstrap.cluster.x-k8s.io:
  waiting: { is: pending, status: { conditions: [Ready=False, DataSecretAvailable=False] } }
  ready: { is: ready, status: { conditions: [Ready=True, DataSecretAvailable=True, Paused=False] } }
extensionconfigs.runtime.cluster.x-k8s.io:
  discovered: { is: ready, status: { conditions: [Discovered=True] } }
  unreachable: { is: pending, status: { conditions: [Discovered=False] } }
ipaddressclaims.ipam.cluster.x-k8s.io:
  no address: { is: pending, status: { addressRef: {} } }
  has an address: { is: ready, status: { addressRef: { name: node-0 } } }

'*templates.infrastructure.cluster.x-k8s.io':
  with no status: { is: ready, resource: awsclustertemplates.infrastructure.cluster.x-k8s.io }
  with a capacity:
    { is: ready, resource: awsmachinetemplates.infrastructure.cluster.x-k8s.io, status: { capacity: { cpu: '2' } } }
