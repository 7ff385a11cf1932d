# Tekton: tektoncd/pipeline 3ee1745ae
# From config/, pkg/apis/ and pkg/reconciler/, and the same of tektoncd/triggers 088902973 and
# tektoncd/operator 390143289.

# Like a Job, a run is ready when it has succeeded. Succeeded stays Unknown while retries are left, so False is final.
pipelineruns.tekton.dev: &run
  fail_when:
    cel: self.status.conditions.exists(c, c.type == "Succeeded" && c.status == "False")
    says: 'it has failed: {.status.conditions[?(@.type=="Succeeded")].message}'
    reason: '{.status.conditions[?(@.type=="Succeeded")].reason}'
  for: [condition=Succeeded]
taskruns.tekton.dev: *run
customruns.tekton.dev: *run
resolutionrequests.resolution.tekton.dev: *run

# These are only read, by runs and by event listeners.
pipelines.tekton.dev: exists
tasks.tekton.dev: exists
clustertasks.tekton.dev: exists
stepactions.tekton.dev: exists
verificationpolicies.tekton.dev: exists
triggers.triggers.tekton.dev: exists
triggertemplates.triggers.tekton.dev: exists
triggerbindings.triggers.tekton.dev: exists
clustertriggerbindings.triggers.tekton.dev: exists

# It keeps no generation. It copies its Deployment's conditions, and is Ready while that has none yet. With a
# customResource it runs as a Knative Service, and the conditions Deployment and Service stay False.
eventlisteners.triggers.tekton.dev:
  for: [condition=Ready]
  until:
    cel: >-
      self.status.conditions.exists(c, c.type == "Available" && c.status == "True") ||
      has(self.spec.resources.customResource)
    says: its Deployment is not available yet
  owned_workloads: true
  owned:
    - kind: services.serving.knative.dev
      when: has(self.spec.resources.customResource)
      optional: true

# The status has only the address that listeners call, which turns to https when a Service is given a caBundle. No
# listener starts while an interceptor that is labelled as https has none.
clusterinterceptors.triggers.tekton.dev: &interceptor
  unless:
    - cel: self.metadata.labels["server/type"] == "https" && !has(self.spec.clientConfig.caBundle)
      says: it has no caBundle yet
    - cel: >-
        has(self.spec.clientConfig.url) ? self.status.address.url != self.spec.clientConfig.url :
        self.spec.clientConfig.caBundle != "" && self.status.address.url.startsWith("http:")
      says: its address is still {.status.address.url}
  until:
    cel: has(self.status.address.url)
    says: it has no address yet
interceptors.triggers.tekton.dev: *interceptor

# The operator's TektonConfig owns components, which own installer sets, which own the workloads. Most of them keep no
# generation, and all stay Ready through an edit, since an installer set asks only that its Deployments are Available.
tektonconfigs.operator.tekton.dev:
  owned:
    - { kind: tektonpipelines.operator.tekton.dev, optional: true }
    - { kind: tektontriggers.operator.tekton.dev, optional: true }
    - { kind: tektonchains.operator.tekton.dev, optional: true }
    - { kind: tektonresults.operator.tekton.dev, optional: true }
    - { kind: tektondashboards.operator.tekton.dev, optional: true }
    - { kind: tektonaddons.operator.tekton.dev, optional: true }
    - { kind: tektonpruners.operator.tekton.dev, optional: true }
    - { kind: tektonschedulers.operator.tekton.dev, optional: true }
    - { kind: tektonmulticlusterproxyaaes.operator.tekton.dev, optional: true }
    - { kind: syncerservices.operator.tekton.dev, optional: true }
    - { kind: openshiftpipelinesascodes.operator.tekton.dev, optional: true }

tektonpipelines.operator.tekton.dev: &component
  owned:
    - kind: tektoninstallersets.operator.tekton.dev
      where: owned.spec.manifests.exists(m, m.kind in ["Deployment", "StatefulSet"])
      optional: true
tektontriggers.operator.tekton.dev: *component
tektonchains.operator.tekton.dev: *component
tektonresults.operator.tekton.dev: *component
tektondashboards.operator.tekton.dev: *component
tektonaddons.operator.tekton.dev: *component
tektonpruners.operator.tekton.dev: *component
tektonschedulers.operator.tekton.dev: *component
tektonmulticlusterproxyaaes.operator.tekton.dev: *component
syncerservices.operator.tekton.dev: *component
openshiftpipelinesascodes.operator.tekton.dev: *component
manualapprovalgates.operator.tekton.dev: *component
tektonhubs.operator.tekton.dev: *component

tektoninstallersets.operator.tekton.dev:
  owned_workloads: true
