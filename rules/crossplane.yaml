# Crossplane: crossplane/crossplane 2d040d2da
# From apis/ and internal/controller/, there and in v1.20.0, and from crossplane/crossplane-runtime.
# Managed resources, composite resources and claims have Ready and Synced, which the general rule reads.

# Version 1 keeps no generation, but currentIdentifier repeats the package that it last resolved. Healthy is copied from
# a revision before that revision gets the edit, and one that is activated again was healthy while it had no pod.
providers.pkg.crossplane.io: &package
  unless: [condition=Synced=False]
  for: [condition=Installed, condition=Healthy]
  until:
    cel: self.status.currentIdentifier == self.spec.package
    says: it has installed {.status.currentIdentifier}, not {.spec.package}
  owned:
    - { kind: providerrevisions.pkg.crossplane.io, where: &active owned.spec.desiredState == "Active", optional: true }
functions.pkg.crossplane.io:
  <<: *package
  owned: [{ kind: functionrevisions.pkg.crossplane.io, where: *active, optional: true }]
configurations.pkg.crossplane.io:
  <<: *package
  owned: [{ kind: configurationrevisions.pkg.crossplane.io, where: *active, optional: true }]

# Version 2 splits Healthy into RevisionHealthy and, for a package that runs a pod, RuntimeHealthy. Both versions ask
# only that the Deployment is Available, which it stays while a new runtime configuration rolls out.
providerrevisions.pkg.crossplane.io: &revision
  exists_when: self.spec.desiredState == "Inactive"
  unless: [condition=Synced=False, condition=RevisionHealthy=False, condition=RuntimeHealthy=False]
  until:
    - &healthy
      cel: >-
        self.status.conditions.exists(c, c.type == "RevisionHealthy")
        ? self.status.conditions.exists(c, c.type == "RevisionHealthy" && c.status == "True")
        : self.status.conditions.exists(c, c.type == "Healthy" && c.status == "True")
      says: it is not healthy
    - cel: >-
        !self.status.conditions.exists(c, c.type == "RevisionHealthy") ||
        self.status.conditions.exists(c, c.type == "RuntimeHealthy" && c.status == "True")
      says: its runtime is not healthy yet
  owned_workloads: true
  message: &unhealthy ['{.status.conditions[?(@.type=="Healthy")].message}']
functionrevisions.pkg.crossplane.io: *revision
configurationrevisions.pkg.crossplane.io:
  exists_when: self.spec.desiredState == "Inactive"
  unless: [condition=Synced=False, condition=RevisionHealthy=False]
  until: *healthy
  message: *unhealthy

# Offered is about the claim's CRD, which only some definitions ask for.
compositeresourcedefinitions.apiextensions.crossplane.io:
  for: [condition=Established]
  until:
    cel: '!has(self.spec.claimNames) || self.status.conditions.exists(c, c.type == "Offered" && c.status == "True")'
    says: its claim {.spec.claimNames.kind} is not offered yet
compositionrevisions.apiextensions.crossplane.io:
  unless: [condition=ValidPipeline=False]
  for: [create]
managedresourcedefinitions.apiextensions.crossplane.io:
  exists_when: self.spec.state == "Inactive"
  for: [condition=Established]
managedresourceactivationpolicies.apiextensions.crossplane.io: condition=Healthy

# Succeeded is Unknown while an operation runs or is retried.
operations.ops.crossplane.io:
  fail_when:
    cel: self.status.conditions.exists(c, c.type == "Succeeded" && c.status == "False")
    says: it has failed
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
providerconfigs.*: exists
clusterproviderconfigs.*: exists
