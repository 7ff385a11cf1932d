cephclusters.ceph.rook.io:
  new: { is: pending }
  working:
    {
      is: pending,
      says: Configuring Ceph Mons,
      status:
        { phase: Progressing, conditions: [{ type: Progressing, status: 'True', message: Configuring Ceph Mons }] },
    }
  ready:
    {
      is: ready,
      status:
        &created { observedGeneration: 1, phase: Ready, ceph: &ok { health: HEALTH_OK }, conditions: [Ready=True] },
    }
  ready beside an old Progressing:
    {
      is: ready,
      status:
        {
          observedGeneration: 1,
          phase: Ready,
          state: Created,
          ceph: *ok,
          conditions: [Progressing=True:ClusterProgressing, Ready=True:ClusterCreated],
        },
    }
  external: { is: ready, status: { phase: Connected, ceph: *ok, conditions: [Connecting=True, Connected=True] } }
  answering before its first reconcile ends:
    {
      is: pending,
      says: Rook has not finished setting it up; Configuring Ceph OSDs,
      status:
        {
          phase: Ready,
          message: Cluster created successfully,
          ceph: *ok,
          conditions: [{ type: Progressing, status: 'True', message: Configuring Ceph OSDs }, Ready=True],
        },
    }
  edited a moment ago: { is: pending, generation: 2, status: *created }
  upgrading:
    {
      is: pending,
      status: { observedGeneration: 1, phase: Progressing, ceph: *ok, conditions: [Ready=True, Progressing=True] },
    }
  after an error:
    {
      is: pending,
      says: no mon quorum,
      status:
        {
          observedGeneration: 1,
          phase: Ready,
          ceph: *ok,
          conditions: [{ type: Progressing, status: 'False', message: no mon quorum }, Ready=True],
        },
    }
  degraded:
    {
      is: pending,
      says: 1 osds down,
      status:
        {
          observedGeneration: 1,
          phase: Ready,
          ceph: { health: HEALTH_WARN, details: { OSD_DOWN: { message: 1 osds down } } },
          conditions: [Ready=True],
        },
    }
cephblockpools.ceph.rook.io: &phase
  new: { is: pending }
  working: { is: pending, status: { phase: Progressing } }
  ready: { is: ready, status: { phase: Ready } }
cephblockpoolradosnamespaces.ceph.rook.io: *phase
cephbucketnotifications.ceph.rook.io:
  new: { is: pending }
  working: { is: pending, status: { phase: Reconciling } }
  ready: { is: ready, status: { observedGeneration: 1, phase: Ready } }
cephbuckettopics.ceph.rook.io: *phase
cephclients.ceph.rook.io: *phase
cephfilesystemmirrors.ceph.rook.io: &daemons
  <<: *phase
  ready before its pods are: { is: pending, pods: down, status: { observedGeneration: 1, phase: Ready } }
  ready with its pods: { is: ready, pods: ready, status: { observedGeneration: 1, phase: Ready } }
cephfilesystems.ceph.rook.io: *daemons
cephfilesystemsubvolumegroups.ceph.rook.io: *phase
cephnfses.ceph.rook.io: *daemons
cephnvmeofgateways.ceph.rook.io: *daemons
cephobjectrealms.ceph.rook.io: *phase
cephobjectstoreaccounts.ceph.rook.io: *phase
cephobjectstoreusers.ceph.rook.io: *phase
cephobjectzonegroups.ceph.rook.io: *phase
cephobjectzones.ceph.rook.io: *phase
cephrbdmirrors.ceph.rook.io: *daemons
cephobjectstores.ceph.rook.io:
  ready: { is: ready, status: { observedGeneration: 1, phase: Ready } }
  ready on an old version: { is: ready, status: { phase: Connected } }
  edited a moment ago: { is: pending, generation: 2, status: { observedGeneration: 1, phase: Ready } }
  to be tried again: { is: pending, status: { phase: Failure } }
objectbucketclaims.objectbucket.io:
  new: { is: pending }
  working: { is: pending, status: { phase: Pending } }
  bound: { is: ready, status: { phase: Bound } }
objectbuckets.objectbucket.io:
  bound: { is: ready, status: { phase: Bound } }
  released: { is: pending, status: { phase: Released } }
storageclusters.ocs.openshift.io:
  working: { is: pending, status: { phase: Progressing, conditions: [Available=False, Progressing=True] } }
  ready: { is: ready, status: { phase: Ready, conditions: [Available=True, Degraded=False] } }
  degraded: { is: pending, status: { phase: Error, conditions: [Degraded=True] } }
ocsinitializations.ocs.openshift.io: *phase
storageclusterpeers.ocs.openshift.io:
  working: { is: pending, status: { state: Pending } }
  peered: { is: ready, status: { state: Peered } }
storageconsumers.ocs.openshift.io:
  working: { is: pending, status: { state: Configuring } }
  ready: { is: ready, status: { state: Ready } }
noobaas.noobaa.io: &noobaa
  rejected: { is: pending, status: { phase: Rejected } }
  ready: { is: ready, status: { phase: Ready } }
bucketclasses.noobaa.io: *noobaa
noobaaaccounts.noobaa.io: *noobaa
backingstores.noobaa.io: &store
  working: { is: pending, status: { phase: Creating, mode: { modeCode: INITIALIZING } } }
  ready: { is: ready, status: { phase: Ready, mode: { modeCode: OPTIMAL } } }
  degraded: { is: pending, says: MANY_NODES_OFFLINE, status: { phase: Ready, mode: { modeCode: MANY_NODES_OFFLINE } } }
namespacestores.noobaa.io: *store
storagesystems.odf.openshift.io:
  working: { is: pending, status: { conditions: [Available=False, Progressing=True, StorageSystemInvalid=False] } }
  ready: { is: ready, status: { conditions: [Available=True, Progressing=False, StorageSystemInvalid=False] } }
