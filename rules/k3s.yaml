# k3s and RKE2: k3s-io/helm-controller 21a911f
# From pkg/controllers/chart, there and in v0.16.5, the types in k3s-io/api eba70d6, and pkg/deploy of k3s-io/k3s.

# The status says only that a Job was made, so that Job decides. It is replaced after each edit, and it ends when Helm
# has applied the chart, without waiting for the chart's pods. A Job that is out of retries is not run again, which
# the status tells in releases from July 2026 on.
helmcharts.helm.cattle.io:
  exists_when: '"helmcharts.helm.cattle.io/unmanaged" in self.metadata.annotations'
  fail_when:
    - cel: self.status.conditions.exists(c, c.type == "Failed" && c.status == "True" && c.reason == "Job failed")
      says: its Job {.status.jobName} has used up its retries
    - cel: '!(self.spec.helmVersion in ["", "v3"])'
      says: its helmVersion is {.spec.helmVersion}, and only v3 is supported
  unless: [condition=Failed]
  for: [create]
  owned:
    - kind: jobs.batch
      where: >-
        !has(self.spec.version) || self.spec.version == "" ||
        owned.spec.template.spec.containers[0].env.exists(e, e.name == "VERSION" && e.value == self.spec.version)
      says: it has no Job for its present spec yet

# It has no status. Its values go into the Job of the HelmChart that has its name.
helmchartconfigs.helm.cattle.io: exists

# k3s makes an Addon for each file of its manifests folder, and writes the checksum once it has applied that file.
addons.k3s.cattle.io:
  until:
    cel: has(self.spec.checksum)
    says: its manifest {.spec.source} has not been applied

etcdsnapshotfiles.k3s.cattle.io:
  for: ['jsonpath={.status.readyToUse}=true']
  message: ['{.status.error.message}']
