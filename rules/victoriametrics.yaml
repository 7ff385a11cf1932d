# VictoriaMetrics: VictoriaMetrics/operator d0d258c8
# From api/operator/, and controllers.go and factory/reconcile/ in internal/controller/operator/.

# After an edit the operator writes "expanding" with the new generation, and "operational" once it has rolled the edit
# out. It retries what has "failed". The status does not follow a pod that goes down later until the next reconcile.
vmsingles.operator.victoriametrics.com: &workload
  owned_workloads: true
  unless: ['jsonpath={.spec.paused}=true']
  for: ['jsonpath={.status.updateStatus}=operational']
  message: ['{.status.reason}']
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

# Each workload that selects one of these writes a condition of its own, and without any the object has no effect.
# Before v0.74, the condition of a workload that has stopped selecting it stays for hours, and may keep updateStatus
# at "failed". From v0.74 on, updateStatus is "operational" even if only one of them accepts it. So the conditions of
# the present generation decide.
vmrules.operator.victoriametrics.com: &configuration
  unless:
    - cel: '!has(self.status) || self.status.updateStatus == "ignored"'
      says: no workload has selected it
    - cel: self.status.conditions.exists(c, c.status == "False" && c.observedGeneration == self.metadata.generation)
      says: a workload that selects it has refused it
  until:
    cel: >-
      has(self.status.conditions)
      ? self.status.conditions.exists(c, c.observedGeneration == self.metadata.generation)
      : self.status.updateStatus == "operational"
    says: no workload has accepted its present spec
  message: ['{.status.reason}']
vmservicescrapes.operator.victoriametrics.com: *configuration
vmpodscrapes.operator.victoriametrics.com: *configuration
vmnodescrapes.operator.victoriametrics.com: *configuration
vmstaticscrapes.operator.victoriametrics.com: *configuration
vmprobes.operator.victoriametrics.com: *configuration
vmscrapeconfigs.operator.victoriametrics.com: *configuration
vmalertmanagerconfigs.operator.victoriametrics.com: *configuration
vmanomalyconfigs.operator.victoriametrics.com: *configuration
vmusers.operator.victoriametrics.com: *configuration
