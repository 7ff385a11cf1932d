targetgroupbindings.elbv2.k8s.aws:
  new: { is: pending, spec: &web { serviceRef: { name: web, port: 80 } } }
  registered:
    {
      is: ready,
      metadata: &registered { annotations: { elbv2.k8s.aws/checkpoint: abc/def } },
      spec: *web,
      status: &seen { observedGeneration: 1 },
    }
  with a checkpoint and no status yet: { is: pending, metadata: *registered, spec: *web }
  edited a moment ago:
    { is: pending, says: StaleStatus, generation: 2, metadata: *registered, spec: *web, status: *seen }
  whose Service never existed: { is: pending, says: it needs port 80 of Service web, spec: *web, status: *seen }
  whose targets are changing:
    {
      is: pending,
      says: its targets are not registered,
      metadata: { annotations: { elbv2.k8s.aws/checkpoint: '' } },
      spec: *web,
      status: *seen,
    }
listenerruleconfigurations.gateway.k8s.aws:
  new: { is: pending }
  accepted: { is: ready, status: &accepted { observedGeneration: 1, accepted: true, message: Accepted } }
  edited a moment ago: { is: pending, generation: 2, status: *accepted }
  without its Secret:
    { is: pending, says: no secret oidc, status: { observedGeneration: 1, accepted: false, message: no secret oidc } }
globalaccelerators.aga.k8s.aws:
  new: { is: pending }
  being deployed:
    {
      is: pending,
      status: { observedGeneration: 1, status: IN_PROGRESS, conditions: [Ready=Unknown:AcceleratorProvisioning] },
    }
  deployed: { is: ready, status: &deployed { observedGeneration: 1, status: DEPLOYED, conditions: [Ready=True] } }
  edited a moment ago: { is: pending, generation: 2, status: *deployed }
  with a bad edit:
    {
      is: pending,
      says: ModelBuildFailed,
      generation: 2,
      status: { observedGeneration: 2, status: DEPLOYED, conditions: [Ready=False:ModelBuildFailed] },
    }
loadbalancerconfigurations.gateway.k8s.aws:
  never gets a status: { is: ready, spec: { scheme: internal } }
