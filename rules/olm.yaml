# OLM: operator-framework/operator-lifecycle-manager 992bb0977
# From pkg/controller/operators/catalog, pkg/controller/operators/olm and pkg/controller/registry/reconciler.
# A Subscription reads objects that it does not own, so its rule is in src/checks/ready/subscription.ts.

# The conditions are a history, so only the phase counts. OLM tries a Failed one again.
clusterserviceversions.operators.coreos.com:
  owned_workloads: true
  until:
    - cel: self.status.phase == "Succeeded" || has(self.status.reason)
      reason: NotInstalled
      says: its phase is {.status.phase}
    - cel: self.status.phase == "Succeeded" || self.status.reason != "RequirementsNotMet"
      reason: RequirementsNotMet
      says: it needs {.status.requirementStatus[?(@.status!="Present")].name}
    - cel: self.status.phase == "Succeeded"
      reason: '{.status.reason}'
      says: its phase is {.status.phase}
  message: ['{.status.requirementStatus[?(@.status!="Present")].message}', '{.status.message}']

# OLM never goes back to a plan that has failed. While it still retries a step, the phase is Installing.
installplans.operators.coreos.com:
  fail_when:
    cel: self.status.phase == "Failed"
    says: its phase is Failed
  for: ['jsonpath={.status.phase}=Complete']
  message: ['{.status.message}', '{.status.conditions[?(@.status=="False")].message}']

# The connection stays READY for a moment after an edit, and for good if the new registry can't be set up. A pod that
# only polls for a newer image has an empty label.
catalogsources.operators.coreos.com:
  observed_when:
    cel: >-
      !has(self.spec) || !has(self.spec.address) || self.spec.address == "" || !has(self.status.connectionState) ||
      self.spec.address == self.status.connectionState.address
    says: its connection is still to {.status.connectionState.address}, not to {.spec.address}
  unless:
    cel: self.status.reason in ["SpecInvalidError", "ConfigMapError", "RegistryServerError"]
    reason: NotConnected
    says: OLM reports a {.status.reason}
  until:
    - cel: has(self.status.connectionState)
      reason: NotConnected
      says: its connection is not made yet
    - cel: self.status.connectionState.lastObservedState == "READY"
      reason: NotConnected
      says: its connection is {.status.connectionState.lastObservedState}
  owned:
    - kind: pods
      when: self.spec.image != ""
      where: owned.metadata.labels["olm.catalogSource"] != ""
      optional: true
  message: ['{.status.message}']

# Every condition reports a fault. A group that names no namespaces and has no selector is for all, which OLM writes as "".
operatorgroups.operators.coreos.com:
  observed_when:
    - cel: >-
        !has(self.status.namespaces) || !has(self.spec) ||
        !has(self.spec.targetNamespaces) || size(self.spec.targetNamespaces) == 0 ||
        self.spec.targetNamespaces.all(name, name in self.status.namespaces) &&
        self.status.namespaces.all(name, name in self.spec.targetNamespaces)
      says: OLM has not resolved its targetNamespaces to {.spec.targetNamespaces[*]} yet
    - cel: >-
        !has(self.status.namespaces) || self.status.namespaces == [""] ||
        has(self.spec) && (has(self.spec.selector) || has(self.spec.targetNamespaces))
      says: it is for all namespaces, and OLM still has it for {.status.namespaces[*]}
  unless:
    cel: self.status.conditions.exists(c, c.status == "True")
    reason: '{.status.conditions[?(@.status=="True")].reason}'
    says: '{.status.conditions[?(@.status=="True")].message}'
  until:
    cel: has(self.status.namespaces)
    reason: NotResolved
    says: OLM has not resolved its namespaces yet

olmconfigs.operators.coreos.com: exists
operatorconditions.operators.coreos.com: exists
packagemanifests.packages.operators.coreos.com: exists
