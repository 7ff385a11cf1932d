# Rook, ODF and bucket claims: rook/rook d0c3b9ce6
# From pkg/operator/ceph (controller/conditions.go, cluster/cephstatus.go and each kind's controller),
# red-hat-storage/ocs-operator ab00543dc, red-hat-storage/odf-operator before a34cad26, noobaa/noobaa-operator 2583ea7a and
# kube-object-storage/lib-bucket-provisioner 5164e37.

# The phase is the type of the condition that was written last, and up to 1.18 the health check writes Ready even in the
# middle of a reconcile. So Ready=True and Progressing=True both outlive what they describe. Progressing=False is how an
# error is reported. observedGeneration appears when the first reconcile ends, and never on an external cluster, whose
# phase is Connected.
cephclusters.ceph.rook.io:
  unless: [condition=Progressing=False]
  for: ['jsonpath={.status.ceph.health}=HEALTH_OK']
  until:
    - cel: self.status.phase in ["Ready", "Connected"]
      says: its phase is {.status.phase}
    - cel: self.status.phase == "Connected" || has(self.status.observedGeneration)
      says: Ceph answers, but Rook has not finished setting it up
  # status.message is left out, since it tells of success whatever the health is.
  message:
    - '{.status.ceph.details.*.message}'
    - '{.status.conditions[?(@.type=="Progressing")].message}'
    - '{.status.conditions[?(@.type=="Connecting")].message}'

# Rook tries again after the phases Failure and ReconcileFailed.
cephblockpools.ceph.rook.io: &ready jsonpath={.status.phase}=Ready
cephblockpoolradosnamespaces.ceph.rook.io: *ready
cephbuckettopics.ceph.rook.io: *ready
cephclients.ceph.rook.io: *ready
cephfilesystemsubvolumegroups.ceph.rook.io: *ready
cephobjectrealms.ceph.rook.io: *ready
cephobjectstoreaccounts.ceph.rook.io: *ready
cephobjectstoreusers.ceph.rook.io: *ready
cephobjectzonegroups.ceph.rook.io: *ready
cephobjectzones.ceph.rook.io: *ready
# Versions before 1.18.3 give a notification no status. That looks like one that Rook has not seen, and so blocks.
cephbucketnotifications.ceph.rook.io: *ready

# These are Ready once their Deployments have been made.
cephfilesystems.ceph.rook.io: &daemons
  owned_workloads: true
  for: [*ready]
cephfilesystemmirrors.ceph.rook.io: *daemons
cephnfses.ceph.rook.io: *daemons
cephnvmeofgateways.ceph.rook.io: *daemons
cephrbdmirrors.ceph.rook.io: *daemons
# Old versions probe the gateway, and then say Connected.
cephobjectstores.ceph.rook.io:
  owned_workloads: true
  until:
    cel: self.status.phase in ["Ready", "Connected"]
    says: its phase is {.status.phase}
  message: ['{.status.message}']

cephcosidrivers.ceph.rook.io: exists
cephconnections.csi.ceph.io: exists
clientprofilemappings.csi.ceph.io: exists
clientprofiles.csi.ceph.io: exists
drivers.csi.ceph.io: exists
operatorconfigs.csi.ceph.io: exists

objectbucketclaims.objectbucket.io: jsonpath={.status.phase}=Bound
objectbuckets.objectbucket.io: jsonpath={.status.phase}=Bound

storageclusters.ocs.openshift.io:
  unless: [condition=Degraded]
  for: [*ready]
ocsinitializations.ocs.openshift.io: *ready
# Available only says that the StorageCluster is there.
storagesystems.odf.openshift.io:
  unless: [condition=StorageSystemInvalid, condition=Progressing]
  for: [condition=Available]
storageclusterpeers.ocs.openshift.io: jsonpath={.status.state}=Peered
storageconsumers.ocs.openshift.io: jsonpath={.status.state}=Ready

noobaas.noobaa.io: *ready
bucketclasses.noobaa.io: *ready
noobaaaccounts.noobaa.io: *ready
# A store stays in the phase Ready while many of its nodes are offline.
backingstores.noobaa.io: &store
  for: [*ready, 'jsonpath={.status.mode.modeCode}=OPTIMAL']
namespacestores.noobaa.io: *store
