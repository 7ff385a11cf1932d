# Grafana Operator: grafana/grafana-operator 60d3ebd2
# From controllers/grafana_controller.go, controllers/controller_shared.go and each kind's controller.

# The stages end with a call to Grafana, which an old pod may answer. Before v5.19 they may succeed with no pod at all,
# and there is no GrafanaReady, which alone keeps the generation.
grafanas.grafana.integreatly.org:
  owned_workloads: true
  unless: [condition=Suspended]
  observed_when:
    cel: >-
      !has(self.status.conditions) || self.status.conditions.exists(c, c.type == "Suspended") ||
      self.status.conditions.all(c, c.type != "GrafanaReady" || c.observedGeneration == self.metadata.generation)
    says: its status is from before its last edit
  for: ['jsonpath={.status.stageStatus}=success', 'jsonpath={.status.stage}=complete']
  message: ['{.status.lastMessage}']

# Each kind has a condition of its own for "applied to every matching Grafana". NoMatchingFolder stays behind when an
# edit removes the folderRef.
grafanadashboards.grafana.integreatly.org:
  unless: &obstacles
    - &suspended jsonpath={.spec.suspend}=true
    - condition=InvalidSpec
    - condition=NoMatchingInstance
    - cel: >-
        self.status.conditions.exists(c,
        c.type == "NoMatchingFolder" && c.observedGeneration == self.metadata.generation)
      says: 'its folder is not usable: {.status.conditions[?(@.type=="NoMatchingFolder")].message}'
      reason: '{.status.conditions[?(@.type=="NoMatchingFolder")].reason}'
  for: [condition=DashboardSynchronized]
grafanafolders.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=FolderSynchronized]
grafanalibrarypanels.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=LibraryPanelSynchronized]
grafanaalertrulegroups.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=AlertGroupSynchronized]
grafanacontactpoints.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=ContactPointSynchronized]
grafanamutetimings.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=MuteTimingSynchronized]
grafananotificationpolicies.grafana.integreatly.org:
  unless:
    - *suspended
    - condition=InvalidSpec
    - condition=NoMatchingInstance
    - condition=NotificationPolicyLoopDetected
  for: [condition=NotificationPolicySynchronized]
grafananotificationtemplates.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=NotificationTemplateSynchronized]
grafanaserviceaccounts.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=ServiceAccountSynchronized]

# A manifest never loses InvalidSpec. But the operator removes ManifestSynchronized while the spec is invalid.
grafanamanifests.grafana.integreatly.org:
  unless: [*suspended, condition=NoMatchingInstance]
  for: [condition=ManifestSynchronized]
  message: ['{.status.conditions[?(@.type=="InvalidSpec")].message}']

# Before v5.17 a data source has no conditions. It gets a uid once it is applied, and a lastMessage while that fails.
grafanadatasources.grafana.integreatly.org:
  unless: [*suspended, condition=InvalidSpec, condition=NoMatchingInstance]
  until:
    - cel: has(self.status.conditions) || !has(self.status.NoMatchingInstances)
      says: no Grafana matches it
    - cel: >-
        has(self.status.conditions)
        ? self.status.conditions.exists(c, c.type == "DatasourceSynchronized" && c.status == "True")
        : has(self.status.uid) && !has(self.status.lastMessage)
      says: it is not applied to every Grafana
  message: ['{.status.conditions[?(@.status=="False")].message}', '{.status.lastMessage}']

# A route is applied as a part of its policy, and gets a condition only if it is invalid.
grafananotificationpolicyroutes.grafana.integreatly.org:
  unless: [condition=InvalidSpec]
  for: [create]
