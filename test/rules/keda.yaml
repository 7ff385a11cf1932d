scaledobjects.keda.sh:
  new: &new { is: pending, status: { conditions: [Ready=Unknown, Active=Unknown, Fallback=Unknown, Paused=False] } }
  idle: &idle { is: ready, status: { conditions: [Ready=True, Active=False, Fallback=False, Paused=False] } }
  paused: &paused { is: pending, status: { conditions: [Ready=True, Paused=True] } }
  no target:
    { is: pending, says: ScaledObjectCheckFailed, status: { conditions: ['Ready=False:ScaledObjectCheckFailed'] } }
  falling back: { is: pending, status: { conditions: [Ready=True, Fallback=True] } }
  its autoscaler gets no metrics:
    { is: pending, status: { conditions: [Ready=True, 'HPAActive=False:FailedGetExternalMetric'] } }
  not polled yet: &unpolled { is: pending, says: not been polled, status: { conditions: [Ready=True, Active=Unknown] } }
  paused a moment ago: &pausing
    is: pending
    says: it is paused
    metadata: { annotations: { autoscaling.keda.sh/paused: 'true' } }
    status: &working { conditions: [Ready=True, Active=True, Paused=False] }
  its pause is turned off:
    &resumed { is: ready, metadata: { annotations: { autoscaling.keda.sh/paused: 'false' } }, status: *working }
  its pause was removed a moment ago:
    { is: pending, says: it is paused, status: &held { conditions: [Ready=True, Active=True, Paused=True] } }
  only scaling in is paused:
    { is: ready, metadata: { annotations: { autoscaling.keda.sh/paused-scale-in: 'true' } }, status: *held }
  both directions are paused:
    is: pending
    metadata:
      { annotations: { autoscaling.keda.sh/paused-scale-in: 'true', autoscaling.keda.sh/paused-scale-out: 'true' } }
    status: *held
  scaling in is paused, and so is all of it:
    is: pending
    metadata: { annotations: { autoscaling.keda.sh/paused-scale-in: 'true', autoscaling.keda.sh/paused-replicas: '0' } }
    status: *held
scaledjobs.keda.sh:
  not polled yet: *unpolled
  paused a moment ago: *pausing
  its pause is turned off: *resumed
  new: *new
  idle: *idle
  paused: *paused

cloudeventsources.eventing.keda.sh: &source
  new: { is: pending, status: { conditions: [Active=Unknown] } }
  active: { is: ready, status: { conditions: [Active=True] } }
clustercloudeventsources.eventing.keda.sh: *source
