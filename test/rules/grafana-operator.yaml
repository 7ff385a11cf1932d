grafanas.grafana.integreatly.org:
  new: { is: pending }
  does not answer:
    {
      is: pending,
      says: failed to authenticate,
      status: { stage: complete, stageStatus: failed, lastMessage: failed to authenticate with instance },
    }
  ready:
    {
      is: ready,
      status:
        &up {
          stage: complete,
          stageStatus: success,
          conditions: [{ type: GrafanaReady, status: 'True', observedGeneration: 1 }],
        },
    }
  ready before v5.19: { is: ready, status: { stage: complete, stageStatus: success } }
  edited a moment ago: { is: pending, generation: 2, status: *up }
  suspended: { is: pending, status: { stage: complete, stageStatus: success, conditions: [Suspended=True] } }

grafanadashboards.grafana.integreatly.org:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [DashboardSynchronized=True] } }
  edited a moment ago:
    {
      is: pending,
      generation: 2,
      status: { conditions: [{ type: DashboardSynchronized, status: 'True', observedGeneration: 1 }] },
    }
  refused: { is: pending, says: ApplyFailed, status: { conditions: ['DashboardSynchronized=False:ApplyFailed'] } }
  no Grafana matches:
    &unmatched {
      is: pending,
      says: matched the selector,
      status: { conditions: [{ type: NoMatchingInstance, status: 'True', message: no instance matched the selector }] },
    }
  suspended: { is: pending, status: { conditions: [Suspended=True] } }
grafanadatasources.grafana.integreatly.org:
  ready: { is: ready, status: { conditions: [DatasourceSynchronized=True] } }
  refused: { is: pending, status: { conditions: [DatasourceSynchronized=False] } }
  no Grafana matches: *unmatched
grafanafolders.grafana.integreatly.org:
  ready: { is: ready, status: { conditions: [FolderSynchronized=True] } }
  refused: { is: pending, status: { conditions: [FolderSynchronized=False] } }
  no Grafana matches: *unmatched
grafanalibrarypanels.grafana.integreatly.org:
  ready: { is: ready, status: { conditions: [LibraryPanelSynchronized=True] } }
  refused: { is: pending, status: { conditions: [LibraryPanelSynchronized=False] } }
  no Grafana matches: *unmatched
grafanaalertrulegroups.grafana.integreatly.org:
  ready: { is: ready, status: { conditions: [AlertGroupSynchronized=True] } }
  refused: { is: pending, status: { conditions: [AlertGroupSynchronized=False] } }
  no Grafana matches: *unmatched
grafanacontactpoints.grafana.integreatly.org:
  ready: { is: ready, status: { conditions: [ContactPointSynchronized=True] } }
  refused: { is: pending, status: { conditions: [ContactPointSynchronized=False] } }
  no Grafana matches: *unmatched
grafanamutetimings.grafana.integreatly.org:
  ready: { is: ready, status: { conditions: [MuteTimingSynchronized=True] } }
  refused: { is: pending, status: { conditions: [MuteTimingSynchronized=False] } }
  no Grafana matches: *unmatched
grafananotificationpolicies.grafana.integreatly.org:
  ready: { is: ready, status: { conditions: [NotificationPolicySynchronized=True] } }
  refused: { is: pending, status: { conditions: [NotificationPolicySynchronized=False] } }
  no Grafana matches: *unmatched
grafananotificationtemplates.grafana.integreatly.org:
  ready: { is: ready, status: { conditions: [NotificationTemplateSynchronized=True] } }
  refused: { is: pending, status: { conditions: [NotificationTemplateSynchronized=False] } }
  no Grafana matches: *unmatched
grafanaserviceaccounts.grafana.integreatly.org:
  ready: { is: ready, status: { conditions: [ServiceAccountSynchronized=True] } }
  refused: { is: pending, status: { conditions: [ServiceAccountSynchronized=False] } }
  no Grafana matches: *unmatched
grafanamanifests.grafana.integreatly.org:
  ready: { is: ready, status: { conditions: [ManifestSynchronized=True] } }
  refused: { is: pending, status: { conditions: [ManifestSynchronized=False] } }
  no Grafana matches: *unmatched

grafananotificationpolicyroutes.grafana.integreatly.org:
  valid: { is: ready }
  invalid: { is: pending, status: { conditions: ['InvalidSpec=True:FieldsMutuallyExclusive'] } }
