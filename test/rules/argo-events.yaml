eventbus.argoproj.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Configured=True, Deployed=True] } }
  not deployed:
    {
      is: pending,
      says: JetStreamStatefulSetFailed,
      status: { conditions: [Configured=Unknown, 'Deployed=False:JetStreamStatefulSetFailed'] },
    }
eventsources.argoproj.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Deployed=True, SourcesProvided=True] } }
  not deployed: { is: pending, status: { conditions: [Deployed=False, SourcesProvided=True] } }
sensors.argoproj.io:
  deployed with a dead pod:
    {
      is: pending,
      says: its Deployment,
      pods: down,
      status: { conditions: [DependenciesProvided=True, TriggersProvided=True, Deployed=True] },
    }
  new: { is: pending }
  ready: { is: ready, status: { conditions: [DependenciesProvided=True, Deployed=True, TriggersProvided=True] } }
  bad triggers:
    { is: pending, status: { conditions: [DependenciesProvided=True, Deployed=Unknown, TriggersProvided=False] } }
