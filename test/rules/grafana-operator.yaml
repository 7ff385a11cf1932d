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
  its new pod is not ready: { is: pending, says: its Deployment, pods: down, status: *up }
  suspended by an edit:
    is: pending
    says: Suspended
    generation: 2
    status:
      stage: complete
      stageStatus: success
      conditions:
        - { type: GrafanaReady, status: 'True', observedGeneration: 1 }
        - { type: Suspended, status: 'True', observedGeneration: 2 }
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
  suspended by an edit:
    is: pending
    says: suspend is true
    generation: 2
    spec: { suspend: true }
    status: { conditions: [{ type: DashboardSynchronized, status: 'True', observedGeneration: 1 }, Suspended=True] }
  an edit names a folder that does not exist:
    is: pending
    generation: 2
    status:
      conditions:
        - { type: DashboardSynchronized, status: 'True', observedGeneration: 1 }
        - &no-folder {
            type: NoMatchingFolder,
            status: 'True',
            reason: NotFound,
            message: no folder shop,
            observedGeneration: 2,
          }
  its folder does not exist: { is: pending, says: no folder shop, generation: 2, status: { conditions: [*no-folder] } }
  the edit was reverted:
    is: ready
    generation: 3
    status: { conditions: [{ type: DashboardSynchronized, status: 'True', observedGeneration: 3 }, *no-folder] }
grafanadatasources.grafana.integreatly.org:
  new: { is: pending }
  edited a moment ago:
    is: pending
    generation: 2
    status: { uid: a, conditions: [{ type: DatasourceSynchronized, status: 'True', observedGeneration: 1 }] }
  ready before v5.17: { is: ready, status: { uid: a } }
  refused before v5.17: { is: pending, says: bad type, status: { uid: a, lastMessage: bad type } }
  no Grafana matches before v5.17:
    { is: pending, says: no Grafana matches, status: { uid: a, NoMatchingInstances: true } }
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
  its routes form a loop:
    { is: pending, says: LoopDetected, status: { conditions: ['NotificationPolicyLoopDetected=True:LoopDetected'] } }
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
  invalid:
    {
      is: pending,
      says: bad patch,
      status: { conditions: [{ type: InvalidSpec, status: 'True', message: bad patch }] },
    }
  mended: { is: ready, status: { conditions: [InvalidSpec=True, ManifestSynchronized=True] } }
  ready: { is: ready, status: { conditions: [ManifestSynchronized=True] } }
  refused: { is: pending, status: { conditions: [ManifestSynchronized=False] } }
  no Grafana matches: *unmatched

grafananotificationpolicyroutes.grafana.integreatly.org:
  valid: { is: ready }
  invalid: { is: pending, status: { conditions: ['InvalidSpec=True:FieldsMutuallyExclusive'] } }
