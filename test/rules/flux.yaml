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
  a run was asked for: &asked
    is: pending
    says: the run that was asked for (t2) has not ended
    metadata: &request { annotations: { reconcile.fluxcd.io/requestedAt: t2 } }
    spec: {}
    status: &earlier { observedGeneration: 1, lastHandledReconcileAt: t1, conditions: [Ready=True] }
  its first run was asked for: &first { is: pending, metadata: *request, spec: {}, status: *up }
  the run has ended: &ended
    is: ready
    metadata: *request
    spec: {}
    status: { observedGeneration: 1, lastHandledReconcileAt: t2, conditions: [Ready=True] }
  stalled, and a run was asked for:
    is: pending
    metadata: *request
    spec: {}
    status: { observedGeneration: 1, lastHandledReconcileAt: t1, conditions: [Stalled=True, Ready=False] }
  stalled, and edited a moment ago:
    is: pending
    generation: 2
    spec: {}
    status: { observedGeneration: 1, conditions: [Stalled=True, Ready=False] }
  suspended, and a run was asked for:
    { is: pending, says: suspend, metadata: *request, spec: { suspend: true }, status: *earlier }
  suspended, with the Ready of the generation before:
    is: pending
    says: suspend
    generation: 2
    spec: { suspend: true }
    status: { observedGeneration: 2, conditions: [{ type: Ready, status: 'True', observedGeneration: 1 }] }
helmreleases.helm.toolkit.fluxcd.io: *reconciled
gitrepositories.source.toolkit.fluxcd.io: *reconciled
ocirepositories.source.toolkit.fluxcd.io: *reconciled
buckets.source.toolkit.fluxcd.io: *reconciled
helmcharts.source.toolkit.fluxcd.io: *reconciled
imagerepositories.image.toolkit.fluxcd.io: *reconciled
imageupdateautomations.image.toolkit.fluxcd.io: *reconciled
receivers.notification.toolkit.fluxcd.io: *reconciled

imagepolicies.image.toolkit.fluxcd.io:
  new: *new
  ready: *ready
  suspended: *suspended
  a run was asked for: *asked
  its first run was asked for: *first
  the run has ended: *ended
  in a release that ignores requests:
    { is: ready, apiVersion: image.toolkit.fluxcd.io/v1beta2, metadata: *request, spec: {}, status: *up }

externalartifacts.source.toolkit.fluxcd.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Ready=True] } }

helmrepositories.source.toolkit.fluxcd.io:
  new: *new
  ready: *ready
  suspended: *suspended
  a run was asked for: *asked
  OCI, which takes up no request: { is: ready, metadata: *request, spec: { type: oci }, status: {} }
  OCI: { is: ready, spec: { type: oci }, status: {} }
  OCI, with the default status: { is: ready, spec: { type: oci }, status: { observedGeneration: -1 } }
  OCI, failing in an old Flux:
    { is: pending, spec: { type: oci }, status: { observedGeneration: 1, conditions: [Ready=False] } }

alerts.notification.toolkit.fluxcd.io: &notification
  v1beta3: { is: ready, apiVersion: notification.toolkit.fluxcd.io/v1beta3 }
  v1beta2, new: { is: pending, apiVersion: notification.toolkit.fluxcd.io/v1beta2, status: { observedGeneration: -1 } }
  v1beta2, ready: { is: ready, apiVersion: notification.toolkit.fluxcd.io/v1beta2, status: *up }
providers.notification.toolkit.fluxcd.io: *notification
