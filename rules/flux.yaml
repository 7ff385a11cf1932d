# Flux: fluxcd/flux2 da2d22d3
# From api/ and internal/ in Flux's source, kustomize, helm, notification and image controllers.

# `flux reconcile` and a Receiver ask for a run with an annotation, which does not move the generation. The controller
# repeats its value in the status when that run has ended. A suspended object keeps the Ready that it last had.
kustomizations.kustomize.toolkit.fluxcd.io: &reconciled
  observed_when: &requestHandled
    cel: >-
      has(self.spec.suspend) && self.spec.suspend ||
      !has(self.metadata.annotations) || !("reconcile.fluxcd.io/requestedAt" in self.metadata.annotations) ||
      self.metadata.annotations["reconcile.fluxcd.io/requestedAt"] == self.status.lastHandledReconcileAt
    says: &notHandled the run that was asked for ({.metadata.annotations.reconcile\.fluxcd\.io/requestedAt}) has not ended
  unless: &suspended ['jsonpath={.spec.suspend}=true']
helmreleases.helm.toolkit.fluxcd.io: *reconciled
gitrepositories.source.toolkit.fluxcd.io: *reconciled
ocirepositories.source.toolkit.fluxcd.io: *reconciled
buckets.source.toolkit.fluxcd.io: *reconciled
helmcharts.source.toolkit.fluxcd.io: *reconciled
imagerepositories.image.toolkit.fluxcd.io: *reconciled
imageupdateautomations.image.toolkit.fluxcd.io: *reconciled
receivers.notification.toolkit.fluxcd.io: *reconciled
externalartifacts.source.toolkit.fluxcd.io: general

# The releases that have no v1 of this kind ignore the annotation.
imagepolicies.image.toolkit.fluxcd.io:
  observed_when:
    cel: >-
      has(self.spec.suspend) && self.spec.suspend ||
      self.apiVersion.contains("/v1beta") && !has(self.status.lastHandledReconcileAt) ||
      !has(self.metadata.annotations) || !("reconcile.fluxcd.io/requestedAt" in self.metadata.annotations) ||
      self.metadata.annotations["reconcile.fluxcd.io/requestedAt"] == self.status.lastHandledReconcileAt
    says: *notHandled
  unless: *suspended

# An OCI repository is only data. Old versions of Flux reconciled it too, and there its conditions count.
helmrepositories.source.toolkit.fluxcd.io:
  exists_when: has(self.spec.type) && self.spec.type == "oci" && !(has(self.status) && has(self.status.conditions))
  observed_when: *requestHandled
  unless: *suspended

# These have no status since v1beta3.
alerts.notification.toolkit.fluxcd.io: &notification
  exists_when: '!self.apiVersion.endsWith("/v1beta1") && !self.apiVersion.endsWith("/v1beta2")'
  unless: *suspended
providers.notification.toolkit.fluxcd.io: *notification
