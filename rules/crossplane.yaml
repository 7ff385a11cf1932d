# Crossplane: crossplane/crossplane 2d040d2da
# From apis/ and internal/controller/, there and in v1.20.0, and from crossplane/crossplane-runtime.
# Managed resources, composite resources and claims have Ready and Synced, which the general rule reads.

# Version 1 keeps no generation, but currentIdentifier repeats the package that it last resolved.
providers.pkg.crossplane.io: &package
  unless: [condition=Synced=False]
  for: [condition=Installed, condition=Healthy]
  until: self.status.currentIdentifier == self.spec.package
functions.pkg.crossplane.io: *package
configurations.pkg.crossplane.io: *package

# Version 2 splits Healthy into RevisionHealthy and, for a package that runs a pod, RuntimeHealthy.
providerrevisions.pkg.crossplane.io: &revision
  exists_when: self.spec.desiredState == "Inactive"
  unless: [condition=Synced=False, condition=RevisionHealthy=False, condition=RuntimeHealthy=False]
  until: >-
    self.status.conditions.exists(c, c.type == "RevisionHealthy")
    ? ["RevisionHealthy", "RuntimeHealthy"].all(t, self.status.conditions.exists(c, c.type == t && c.status == "True"))
    : self.status.conditions.exists(c, c.type == "Healthy" && c.status == "True")
functionrevisions.pkg.crossplane.io: *revision
configurationrevisions.pkg.crossplane.io:
  exists_when: self.spec.desiredState == "Inactive"
  unless: [condition=Synced=False, condition=RevisionHealthy=False]
  until: self.status.conditions.exists(c, c.type in ["Healthy", "RevisionHealthy"] && c.status == "True")

# Offered is about the claim's CRD, which only some definitions ask for.
compositeresourcedefinitions.apiextensions.crossplane.io:
  for: [condition=Established]
  until: '!has(self.spec.claimNames) || self.status.conditions.exists(c, c.type == "Offered" && c.status == "True")'
compositionrevisions.apiextensions.crossplane.io:
  unless: [condition=ValidPipeline=False]
  for: [create]
managedresourcedefinitions.apiextensions.crossplane.io:
  exists_when: self.spec.state == "Inactive"
  for: [condition=Established]
managedresourceactivationpolicies.apiextensions.crossplane.io: condition=Healthy

# Succeeded is Unknown while an operation runs or is retried.
operations.ops.crossplane.io:
  fail_when: self.status.conditions.exists(c, c.type == "Succeeded" && c.status == "False")
  for: [condition=Succeeded]
  message: ['{.status.conditions[?(@.type=="Succeeded")].message}']
cronoperations.ops.crossplane.io:
  for: [condition=Scheduling, condition=Synced]
watchoperations.ops.crossplane.io:
  for: [condition=Watching, condition=Synced]

usages.apiextensions.crossplane.io: general
usages.protection.crossplane.io: general
clusterusages.protection.crossplane.io: general

compositions.apiextensions.crossplane.io: exists
environmentconfigs.apiextensions.crossplane.io: exists
controllerconfigs.pkg.crossplane.io: exists
deploymentruntimeconfigs.pkg.crossplane.io: exists
imageconfigs.pkg.crossplane.io: exists
storeconfigs.secrets.crossplane.io: exists

# The status of a provider's configuration only counts its users. Each provider has its own group.
providerconfigs.aws.upbound.io: exists
providerconfigs.aws.m.upbound.io: exists
clusterproviderconfigs.aws.m.upbound.io: exists
providerconfigs.azure.upbound.io: exists
providerconfigs.azure.m.upbound.io: exists
clusterproviderconfigs.azure.m.upbound.io: exists
providerconfigs.gcp.upbound.io: exists
providerconfigs.gcp.m.upbound.io: exists
clusterproviderconfigs.gcp.m.upbound.io: exists
providerconfigs.helm.crossplane.io: exists
providerconfigs.helm.m.crossplane.io: exists
clusterproviderconfigs.helm.m.crossplane.io: exists
providerconfigs.kubernetes.crossplane.io: exists
providerconfigs.kubernetes.m.crossplane.io: exists
clusterproviderconfigs.kubernetes.m.crossplane.io: exists
