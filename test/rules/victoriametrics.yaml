vmsingles.operator.victoriametrics.com: &workload
  new: { is: pending }
  rolling out: { is: pending, says: expanding, status: { observedGeneration: 1, updateStatus: expanding } }
  ready: { is: ready, pods: ready, status: &up { observedGeneration: 1, updateStatus: operational } }
  edited a moment ago: { is: pending, says: StaleStatus, generation: 2, status: *up }
  its pod has gone down since: { is: pending, says: its Deployment, pods: down, status: *up }
  failed, which is tried again:
    is: pending
    says: no such secret
    status: { observedGeneration: 1, updateStatus: failed, reason: no such secret }
  paused:
    is: pending
    says: paused is true
    spec: { paused: true }
    status: { observedGeneration: 1, updateStatus: paused }
vmagents.operator.victoriametrics.com: *workload
vmalerts.operator.victoriametrics.com: *workload
vmalertmanagers.operator.victoriametrics.com: *workload
vmauths.operator.victoriametrics.com: *workload
vmclusters.operator.victoriametrics.com: *workload
vmdistributed.operator.victoriametrics.com: *workload
vmanomalies.operator.victoriametrics.com: *workload
vlagents.operator.victoriametrics.com: *workload
vlsingles.operator.victoriametrics.com: *workload
vlclusters.operator.victoriametrics.com: *workload
vldistributed.operator.victoriametrics.com: *workload
vlogs.operator.victoriametrics.com: *workload
vtsingles.operator.victoriametrics.com: *workload
vtclusters.operator.victoriametrics.com: *workload

vmrules.operator.victoriametrics.com: &configuration
  new: { is: pending, says: no workload has selected it }
  accepted:
    is: ready
    status: &accepted
      observedGeneration: 1
      updateStatus: operational
      conditions: [&main { type: main.x.vmalert.victoriametrics.com/Applied, status: 'True', observedGeneration: 1 }]
  accepted, by a release without conditions: { is: ready, status: *up }
  edited a moment ago: { is: pending, says: StaleStatus, generation: 2, status: *accepted }
  refused by one of two:
    is: pending
    says: bad expression
    status:
      observedGeneration: 1
      updateStatus: operational
      reason: bad expression
      conditions:
        - *main
        - &refusal { type: edge.x.vmalert.victoriametrics.com/Applied, status: 'False', observedGeneration: 1 }
  mended, beside the refusal of a workload that is gone:
    is: ready
    generation: 2
    status:
      observedGeneration: 2
      updateStatus: failed
      conditions:
        [{ type: main.x.vmalert.victoriametrics.com/Applied, status: 'True', observedGeneration: 2 }, *refusal]
  an edit can't be parsed:
    is: pending
    says: cannot parse
    generation: 2
    status: { observedGeneration: 2, updateStatus: failed, reason: cannot parse, conditions: [*main] }
  dropped by its last workload:
    { is: pending, says: no workload has selected it, status: { observedGeneration: 1, updateStatus: ignored } }
vmservicescrapes.operator.victoriametrics.com: *configuration
vmpodscrapes.operator.victoriametrics.com: *configuration
vmnodescrapes.operator.victoriametrics.com: *configuration
vmstaticscrapes.operator.victoriametrics.com: *configuration
vmprobes.operator.victoriametrics.com: *configuration
vmscrapeconfigs.operator.victoriametrics.com: *configuration
vmalertmanagerconfigs.operator.victoriametrics.com: *configuration
vmanomalyconfigs.operator.victoriametrics.com: *configuration
vmusers.operator.victoriametrics.com: *configuration
