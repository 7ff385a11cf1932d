helmcharts.helm.cattle.io:
  new: { is: pending, spec: &v1 { chart: web, version: 1.0.0 } }
  its Job is being replaced:
    {
      is: pending,
      says: no Job for its present spec,
      spec: *v1,
      status: &made { jobName: helm-install-a, conditions: [JobCreated=True, Failed=False] },
    }
  its Job runs:
    {
      is: pending,
      says: its Job,
      spec: *v1,
      status: *made,
      owns:
        [
          {
            resource: jobs.batch,
            kind: Job,
            spec:
              &job {
                template:
                  { spec: { containers: [{ name: helm, env: [{ name: REPO }, { name: VERSION, value: 1.0.0 }] }] } },
              },
            status: { active: 1 },
          },
        ],
    }
  its Job is not resumed yet:
    {
      is: pending,
      spec: *v1,
      status: *made,
      owns:
        [
          {
            resource: jobs.batch,
            kind: Job,
            spec: { <<: *job, suspend: true },
            status: { conditions: [Suspended=True] },
          },
        ],
    }
  installed:
    {
      is: ready,
      spec: *v1,
      status: *made,
      owns:
        &done [{ resource: jobs.batch, kind: Job, spec: *job, status: { succeeded: 1, conditions: [Complete=True] } }],
    }
  installed at any version: { is: ready, spec: { chart: web }, status: *made, owns: *done }
  a new version, with the old Job:
    {
      is: pending,
      says: no Job for its present spec,
      generation: 2,
      spec: { chart: web, version: 2.0.0 },
      status: *made,
      owns: *done,
    }
  its Job has failed, in an older release:
    {
      is: pending,
      says: BackoffLimitExceeded,
      spec: *v1,
      status: *made,
      owns:
        &failed [
          { resource: jobs.batch, kind: Job, spec: *job, status: { conditions: ['Failed=True:BackoffLimitExceeded'] } },
        ],
    }
  its Job has failed:
    {
      is: failed,
      says: helm-install-a has used up its retries,
      spec: *v1,
      status: { jobName: helm-install-a, conditions: [JobCreated=True, 'Failed=True:Job failed'] },
      owns: *failed,
    }
  for Helm 2:
    {
      is: failed,
      says: only v3,
      spec: { chart: web, helmVersion: v2 },
      status: &refused { conditions: [JobCreated=False, 'Failed=True:Unsupported version'] },
    }
  changed to Helm 3 a moment ago:
    { is: pending, generation: 2, spec: { chart: web, helmVersion: v3 }, status: *refused }
  unmanaged: { is: ready, metadata: { annotations: { helmcharts.helm.cattle.io/unmanaged: '' } }, spec: *v1 }

addons.k3s.cattle.io:
  not applied: { is: pending, says: /manifests/a.yaml has not been applied, spec: { source: /manifests/a.yaml } }
  applied: { is: ready, spec: { source: /manifests/a.yaml, checksum: 5d41 } }

etcdsnapshotfiles.k3s.cattle.io:
  saved: { is: ready, status: { readyToUse: true } }
  not saved: { is: pending, says: no space left, status: { readyToUse: false, error: { message: no space left } } }
