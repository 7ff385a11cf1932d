persistentvolumes:
  new: { is: pending, status: { phase: Pending } }
  free: { is: ready, status: { phase: Available } }
  bound: { is: ready, status: { phase: Bound } }
  released: { is: pending, status: { phase: Released } }
  failed:
    { is: pending, says: no deletable volume plugin, status: { phase: Failed, message: no deletable volume plugin } }
horizontalpodautoscalers.autoscaling:
  without metrics:
    { is: ready, status: { conditions: [AbleToScale=True, 'ScalingActive=False:FailedGetResourceMetric'] } }
  without a target: { is: pending, says: FailedGetScale, status: { conditions: ['AbleToScale=False:FailedGetScale'] } }
poddisruptionbudgets.policy:
  new: { is: pending }
  spent: { is: ready, status: { observedGeneration: 1, conditions: ['DisruptionAllowed=False:InsufficientPods'] } }
  broken:
    {
      is: pending,
      says: could not be counted,
      status: { observedGeneration: 1, conditions: ['DisruptionAllowed=False:SyncFailed'] },
    }
certificatesigningrequests.certificates.k8s.io:
  new: { is: pending }
  signed: { is: ready, status: { certificate: eA==, conditions: [Approved=True] } }
  denied: { is: failed, status: { conditions: [Denied=True] } }
volumeattachments.storage.k8s.io:
  attached: { is: ready, status: { attached: true } }
  refused: { is: pending, says: no such disk, status: { attached: false, attachError: { message: no such disk } } }
flowschemas.flowcontrol.apiserver.k8s.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Dangling=False] } }
  without its priority level: { is: pending, status: { conditions: ['Dangling=True:NotFound'] } }
servicecidrs.networking.k8s.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Ready=True] } }
  going: { is: pending, status: { conditions: ['Ready=False:Terminating'] } }
validatingadmissionpolicies.admissionregistration.k8s.io:
  new: { is: pending }
  checked: { is: ready, status: { observedGeneration: 1 } }
  edited a moment ago: { is: pending, generation: 2, status: { observedGeneration: 1 } }
apiservices.apiregistration.k8s.io:
  available: { is: ready, status: { conditions: [Available=True] } }
  without endpoints:
    { is: pending, says: MissingEndpoints, status: { conditions: ['Available=False:MissingEndpoints'] } }
gatewayclasses.gateway.networking.k8s.io:
  accepted: { is: ready, status: { conditions: [Accepted=True] } }
  that no controller has seen: { is: pending, says: Pending, status: { conditions: ['Accepted=Unknown:Pending'] } }
