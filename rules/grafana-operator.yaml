# Grafana Operator: grafana/grafana-operator 60d3ebd2
# From controllers/grafana_controller.go, controllers/controller_shared.go and each kind's controller.

# The stages end with a call to Grafana. Only GrafanaReady, which came in v5.19, keeps the generation.
grafanas.grafana.integreatly.org:
  unless: [condition=Suspended]
  for: ['jsonpath={.status.stageStatus}=success', 'jsonpath={.status.stage}=complete']
  until: >-
    !has(self.status.conditions) ||
    self.status.conditions.all(c, c.type != "GrafanaReady" || c.observedGeneration == self.metadata.generation)
  message: ['{.status.lastMessage}']

# Each kind has a condition of its own for "applied to every matching Grafana". Data sources have it since v5.17.
grafanadashboards.grafana.integreatly.org:
  unless:
    &obstacles [condition=Suspended, condition=InvalidSpec, condition=NoMatchingInstance, condition=NoMatchingFolder]
  for: [condition=DashboardSynchronized]
grafanadatasources.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=DatasourceSynchronized]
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
  unless: *obstacles
  for: [condition=NotificationPolicySynchronized]
grafananotificationtemplates.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=NotificationTemplateSynchronized]
grafanaserviceaccounts.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=ServiceAccountSynchronized]
grafanamanifests.grafana.integreatly.org:
  unless: *obstacles
  for: [condition=ManifestSynchronized]

# A route is applied as a part of its policy, and gets a condition only if it is invalid.
grafananotificationpolicyroutes.grafana.integreatly.org:
  unless: [condition=InvalidSpec]
  for: [create]
