kustomizations.kustomize.toolkit.fluxcd.io: &reconciled
  new: &new { is: pending, spec: {}, status: { observedGeneration: -1 } }
  working:
    { is: pending, status: { observedGeneration: -1, conditions: [Reconciling=True, 'Ready=Unknown:Progressing'] } }
  ready: &ready { is: ready, spec: {}, status: &up { observedGeneration: 1, conditions: [Ready=True] } }
  edited a moment ago: { is: pending, generation: 2, status: *up }
  retrying:
    {
      is: pending,
      says: timed out,
      status:
        { observedGeneration: 1, conditions: [Reconciling=True, { type: Ready, status: 'False', message: timed out }] },
    }
  suspended: &suspended { is: pending, spec: { suspend: true }, status: *up }
  stalled: { is: failed, status: { observedGeneration: 1, conditions: [Stalled=True, Ready=False] } }
helmreleases.helm.toolkit.fluxcd.io: *reconciled
gitrepositories.source.toolkit.fluxcd.io: *reconciled
ocirepositories.source.toolkit.fluxcd.io: *reconciled
buckets.source.toolkit.fluxcd.io: *reconciled
helmcharts.source.toolkit.fluxcd.io: *reconciled
imagerepositories.image.toolkit.fluxcd.io: *reconciled
imagepolicies.image.toolkit.fluxcd.io: *reconciled
imageupdateautomations.image.toolkit.fluxcd.io: *reconciled
receivers.notification.toolkit.fluxcd.io: *reconciled

externalartifacts.source.toolkit.fluxcd.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Ready=True] } }

helmrepositories.source.toolkit.fluxcd.io:
  new: *new
  ready: *ready
  suspended: *suspended
  OCI: { is: ready, spec: { type: oci }, status: {} }
  OCI, with the default status: { is: ready, spec: { type: oci }, status: { observedGeneration: -1 } }
  OCI, failing in an old Flux:
    { is: pending, spec: { type: oci }, status: { observedGeneration: 1, conditions: [Ready=False] } }

alerts.notification.toolkit.fluxcd.io: &notification
  v1beta3: { is: ready, apiVersion: notification.toolkit.fluxcd.io/v1beta3 }
  v1beta2, new: { is: pending, apiVersion: notification.toolkit.fluxcd.io/v1beta2, status: { observedGeneration: -1 } }
  v1beta2, ready: { is: ready, apiVersion: notification.toolkit.fluxcd.io/v1beta2, status: *up }
providers.notification.toolkit.fluxcd.io: *notification
