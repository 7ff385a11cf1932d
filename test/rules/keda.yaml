scaledobjects.keda.sh:
  new: &new { is: pending, status: { conditions: [Ready=Unknown, Active=Unknown, Fallback=Unknown, Paused=False] } }
  idle: &idle { is: ready, status: { conditions: [Ready=True, Active=False, Fallback=False, Paused=False] } }
  paused: &paused { is: pending, status: { conditions: [Ready=True, Paused=True] } }
  no target:
    { is: pending, says: ScaledObjectCheckFailed, status: { conditions: ['Ready=False:ScaledObjectCheckFailed'] } }
  falling back: { is: pending, status: { conditions: [Ready=True, Fallback=True] } }
  its autoscaler gets no metrics:
    { is: pending, status: { conditions: [Ready=True, 'HPAActive=False:FailedGetExternalMetric'] } }
scaledjobs.keda.sh:
  new: *new
  idle: *idle
  paused: *paused

cloudeventsources.eventing.keda.sh: &source
  new: { is: pending, status: { conditions: [Active=Unknown] } }
  active: { is: ready, status: { conditions: [Active=True] } }
clustercloudeventsources.eventing.keda.sh: *source
