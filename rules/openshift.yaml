# OpenShift: openshift/api 2a3d73913
# From its CRDs and types; the build and template controllers of openshift-controller-manager 76900b07; and the
# controllers of machine-api-operator 951196122, machine-config-operator 7ff337a4f, cluster-ingress-operator acca9642a,
# cluster-monitoring-operator f581865b4, external-secrets-operator f4184049, cert-manager-operator 454cb8846,
# cluster-image-registry-operator 02bb5c2cd, cluster-control-plane-machine-set-operator 85f92f79 and
# library-go 93ac9206a.

builds.build.openshift.io:
  for: ['jsonpath={.status.phase}=Complete']
  fail_when:
    cel: self.status.phase in ["Failed", "Error", "Cancelled"]
    says: its phase is {.status.phase}
  message: ['{.status.reason}', '{.status.message}']
# The controller never looks at an instance again once it has failed.
templateinstances.template.openshift.io:
  for: [condition=Ready]
  fail_when:
    cel: self.status.conditions.exists(c, c.type == "InstantiateFailure" && c.status == "True")
    says: its template could not be instantiated

# A Machine is Running once it has a node, and is never mended once it has Failed.
machines.machine.openshift.io:
  for: ['jsonpath={.status.phase}=Running']
  fail_when:
    cel: self.status.phase == "Failed"
    says: its phase is Failed
  message: ['{.status.errorMessage}', '{.status.providerStatus.conditions[?(@.status=="False")].message}']
# A count of zero may be left out. Only the Machines say why one is not available.
machinesets.machine.openshift.io:
  observed_generation: '{.status.observedGeneration}'
  until:
    - cel: '(has(self.status.replicas) ? self.status.replicas : 0) == self.spec.replicas'
      says: it has {.status.replicas} machines, and asks for {.spec.replicas}
    - cel: '(has(self.status.availableReplicas) ? self.status.availableReplicas : 0) == self.spec.replicas'
      says: '{.status.availableReplicas} of {.spec.replicas} machines are available'
  owned:
    - kind: machines.machine.openshift.io
      optional: true
      when: '(has(self.status.availableReplicas) ? self.status.availableReplicas : 0) < self.spec.replicas'
  message: ['{.status.errorMessage}']
controlplanemachinesets.machine.openshift.io:
  exists_when: self.spec.state == "Inactive"
  for: [condition=Available]
  unless: [condition=Error, condition=Degraded, condition=Progressing]
machinehealthchecks.machine.openshift.io: condition=RemediationAllowed

# The conditions are a history, and the last one counts. It says that a MachineConfig was made, not that a node has it.
kubeletconfigs.machineconfiguration.openshift.io: &last-attempt
  until:
    cel: self.status.conditions[size(self.status.conditions) - 1].type == "Success"
    says: no MachineConfig has been made from it
  message: ['{.status.conditions[-1].message}']
containerruntimeconfigs.machineconfiguration.openshift.io: *last-attempt

# After an edit, the operator first writes the new generation and Admitted, and leaves the other conditions as they
# were. If it refuses the edit, it stops there. It copies the selectors to the status once the routers have them.
ingresscontrollers.operator.openshift.io:
  observed_generation: '{.status.observedGeneration}'
  for: [condition=Available]
  unless: [condition=Admitted=False, condition=Degraded, condition=Progressing]
  until:
    - cel: '!has(self.spec) || !has(self.spec.replicas) || self.status.availableReplicas == self.spec.replicas'
      says: '{.status.availableReplicas} routers are available, and it asks for {.spec.replicas}'
    - cel: >-
        !has(self.spec) || ["routeSelector", "namespaceSelector"].all(field,
        field in self.spec ? self.status[field] == self.spec[field] : !(field in self.status))
      says: its routers do not have its selectors yet
# Each controller of an operator keeps conditions of its own, and the ClusterOperator sums them up by their endings.
'*.operator.openshift.io': &operator
  exists_when: self.spec.managementState in ["Unmanaged", "Removed"]
  until:
    - cel: >-
        self.status.conditions.exists(c, c.type.endsWith("Available")) &&
        self.status.conditions.all(c, !c.type.endsWith("Available") || c.status == "True")
      says: it is not available
    - cel: self.status.conditions.all(c, !c.type.endsWith("Degraded") || c.status == "False")
      says: it is degraded
    - cel: self.status.conditions.all(c, !c.type.endsWith("Progressing") || c.status == "False")
      says: it is progressing
configs.imageregistry.operator.openshift.io: *operator
# Available means that its CronJob exists. It is Degraded while that can't be updated, or its last run has failed.
imagepruners.imageregistry.operator.openshift.io:
  for: [condition=Available]
  unless: [condition=Degraded]
cloudcredentials.operator.openshift.io: exists
imagecontentsourcepolicies.operator.openshift.io: exists
insightsoperators.operator.openshift.io: exists
machineconfigurations.operator.openshift.io: exists
# Some add-on operators share this group, and write Ready and Degraded. The manager only repeats what the config says.
externalsecretsconfigs.operator.openshift.io: general
externalsecretsmanagers.operator.openshift.io: exists

# The operator writes the status once it has made a PrometheusRule. It writes none for an AlertRelabelConfig.
alertingrules.monitoring.openshift.io:
  observed_generation: '{.status.observedGeneration}'
  for: ['jsonpath={.status.prometheusRule.name}']
alertrelabelconfigs.monitoring.openshift.io: exists

# An ImagePolicy gets a condition only when a ClusterImagePolicy overrides a scope of it, and that is never removed.
imagepolicies.config.openshift.io:
  for: [create]
  unless:
    - cel: self.status.conditions.exists(c, c.type == "Pending" && c.observedGeneration == self.metadata.generation)
      says: a part of it is not in force
  message: ['{.status.conditions[*].message}']

# Configuration has no status that says whether it has taken effect. The operators and the pools tell that.
apiservers.config.openshift.io: exists
authentications.config.openshift.io: exists
builds.config.openshift.io: exists
clusterimagepolicies.config.openshift.io: exists
consoles.config.openshift.io: exists
dnses.config.openshift.io: exists
featuregates.config.openshift.io: exists
imagecontentpolicies.config.openshift.io: exists
imagedigestmirrorsets.config.openshift.io: exists
images.config.openshift.io: exists
imagetagmirrorsets.config.openshift.io: exists
infrastructures.config.openshift.io: exists
ingresses.config.openshift.io: exists
networks.config.openshift.io: exists
nodes.config.openshift.io: exists
oauths.config.openshift.io: exists
operatorhubs.config.openshift.io: exists
projects.config.openshift.io: exists
proxies.config.openshift.io: exists
schedulers.config.openshift.io: exists
'*.console.openshift.io': exists
'*.network.openshift.io': exists
