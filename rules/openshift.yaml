# OpenShift: openshift/api 2a3d73913
# From its CRDs and types; the build and template controllers of openshift-controller-manager 76900b07; and the
# controllers of machine-api-operator 951196122, machine-config-operator 7ff337a4f, cluster-ingress-operator acca9642a
# and library-go 93ac9206a.

builds.build.openshift.io:
  for: ['jsonpath={.status.phase}=Complete']
  fail_when: self.status.phase in ["Failed", "Error", "Cancelled"]
  message: ['{.status.phase}', '{.status.reason}', '{.status.message}']
# The controller never looks at an instance again once it has failed.
templateinstances.template.openshift.io:
  for: [condition=Ready]
  fail_when: self.status.conditions.exists(c, c.type == "InstantiateFailure" && c.status == "True")

# A Machine is Running once it has a node, and is never mended once it has Failed.
machines.machine.openshift.io:
  for: ['jsonpath={.status.phase}=Running']
  fail_when: self.status.phase == "Failed"
  message: ['{.status.errorMessage}', '{.status.providerStatus.conditions[?(@.status=="False")].message}']
machinesets.machine.openshift.io:
  observed_generation: '{.status.observedGeneration}'
  until: >-
    self.status.replicas == self.spec.replicas &&
    (has(self.status.availableReplicas) ? self.status.availableReplicas : 0) == self.spec.replicas
  message: ['{.status.errorMessage}']
controlplanemachinesets.machine.openshift.io:
  exists_when: self.spec.state == "Inactive"
  for: [condition=Available]
  unless: [condition=Degraded, condition=Progressing]
machinehealthchecks.machine.openshift.io: condition=RemediationAllowed

# The conditions are a history, and the last one counts. It says that a MachineConfig was made, not that a node has it.
kubeletconfigs.machineconfiguration.openshift.io: &last-attempt
  until: self.status.conditions[size(self.status.conditions) - 1].type == "Success"
  message: ['{.status.conditions[-1].message}']
containerruntimeconfigs.machineconfiguration.openshift.io: *last-attempt

ingresscontrollers.operator.openshift.io:
  observed_generation: '{.status.observedGeneration}'
  for: [condition=Available]
  unless: [condition=Degraded, condition=Progressing]
# Each controller of an operator keeps conditions of its own, and the ClusterOperator sums them up by their endings.
'*.operator.openshift.io': &operator
  exists_when: self.spec.managementState in ["Unmanaged", "Removed"]
  until: >-
    self.status.conditions.exists(c, c.type.endsWith("Available")) && self.status.conditions.all(c,
    c.type.endsWith("Available") ? c.status == "True" :
    !(c.type.endsWith("Degraded") || c.type.endsWith("Progressing")) || c.status == "False")
configs.imageregistry.operator.openshift.io: *operator
cloudcredentials.operator.openshift.io: exists
imagecontentsourcepolicies.operator.openshift.io: exists
insightsoperators.operator.openshift.io: exists
machineconfigurations.operator.openshift.io: exists

# Configuration has no status that says whether it has taken effect. The operators and the pools tell that.
apiservers.config.openshift.io: exists
authentications.config.openshift.io: exists
builds.config.openshift.io: exists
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
