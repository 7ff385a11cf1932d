# Flux: fluxcd/flux2 da2d22d3
# From api/ and internal/controller/ in Flux's source, kustomize, helm, notification and image controllers.

# A suspended object keeps the Ready that it last had.
kustomizations.kustomize.toolkit.fluxcd.io: &reconciled
  unless: &suspended ['jsonpath={.spec.suspend}=true']
helmreleases.helm.toolkit.fluxcd.io: *reconciled
gitrepositories.source.toolkit.fluxcd.io: *reconciled
ocirepositories.source.toolkit.fluxcd.io: *reconciled
buckets.source.toolkit.fluxcd.io: *reconciled
helmcharts.source.toolkit.fluxcd.io: *reconciled
imagerepositories.image.toolkit.fluxcd.io: *reconciled
imagepolicies.image.toolkit.fluxcd.io: *reconciled
imageupdateautomations.image.toolkit.fluxcd.io: *reconciled
receivers.notification.toolkit.fluxcd.io: *reconciled
externalartifacts.source.toolkit.fluxcd.io: general

# An OCI repository is only data. Old versions of Flux reconciled it too, and there its conditions count.
helmrepositories.source.toolkit.fluxcd.io:
  exists_when: has(self.spec.type) && self.spec.type == "oci" && !(has(self.status) && has(self.status.conditions))
  unless: *suspended

# These have no status since v1beta3.
alerts.notification.toolkit.fluxcd.io: &notification
  exists_when: '!self.apiVersion.endsWith("/v1beta1") && !self.apiVersion.endsWith("/v1beta2")'
  unless: *suspended
providers.notification.toolkit.fluxcd.io: *notification
