pipelineruns.tekton.dev: &run
  new: { is: pending }
  running: { is: pending, says: Running, status: { conditions: ['Succeeded=Unknown:Running'] } }
  held back: { is: pending, says: Pending, status: { conditions: ['Succeeded=Unknown:PipelineRunPending'] } }
  between two tries: { is: pending, status: { conditions: ['Succeeded=Unknown:ToBeRetried'] } }
  cancelled, and running its final tasks:
    { is: pending, generation: 2, status: { conditions: ['Succeeded=Unknown:CancelledRunningFinally'] } }
  succeeded: { is: ready, status: { conditions: ['Succeeded=True:Succeeded'] } }
  succeeded with skipped tasks: { is: ready, status: { conditions: ['Succeeded=True:Completed'] } }
  failed:
    is: failed
    says: 'CouldntGetTask: it has failed: no task named build'
    status: { conditions: [{ type: Succeeded, status: 'False', reason: CouldntGetTask, message: no task named build }] }
  cancelled: { is: failed, says: Cancelled, generation: 2, status: { conditions: ['Succeeded=False:Cancelled'] } }
taskruns.tekton.dev: *run
customruns.tekton.dev: *run
resolutionrequests.resolution.tekton.dev: *run

eventlisteners.triggers.tekton.dev:
  new: { is: pending, spec: &plain { resources: {} } }
  its Deployment was just created:
    is: pending
    says: not available yet
    spec: *plain
    status: { conditions: [Deployment=True, Ready=True, Service=True] }
  ready:
    is: ready
    pods: ready
    spec: *plain
    status: &listening
      conditions: [Available=True, Deployment=True, Progressing=True, Ready=True, Service=True]
  Ready while its pod is replaced: { is: pending, says: its Deployment, pods: down, spec: *plain, status: *listening }
  its pod is down:
    { is: pending, spec: *plain, status: { conditions: [Available=False, Deployment=True, Ready=False, Service=True] } }
  as a Knative Service:
    is: ready
    spec: &knative { resources: { customResource: { kind: Service } } }
    status: &served { conditions: [Deployment=False, Ready=True, RoutesReady=True, Service=False] }
    owns:
      - resource: services.serving.knative.dev
        kind: Service
        status: &revised { observedGeneration: 1, conditions: [Ready=True] }
  its Knative Service was edited:
    is: pending
    spec: *knative
    status: *served
    owns: [{ resource: services.serving.knative.dev, kind: Service, generation: 2, status: *revised }]

clusterinterceptors.triggers.tekton.dev: &interceptor
  new: { is: pending, spec: &service { clientConfig: { service: { name: hook } } } }
  without an address: { is: pending, says: no address, spec: { clientConfig: {} }, status: { address: {} } }
  over http: { is: ready, spec: *service, status: &http { address: { url: 'http://hook.x.svc:80' } } }
  at a URL: { is: ready, spec: { clientConfig: { url: 'http://hook.x.svc:80' } }, status: *http }
  given another URL: { is: pending, says: is still, spec: { clientConfig: { url: 'http://b.x.svc' } }, status: *http }
  waiting for its CA:
    { is: pending, says: caBundle, metadata: &https { labels: { server/type: https } }, spec: *service, status: *http }
  given its CA a moment ago:
    is: pending
    says: its address is still http://hook
    metadata: *https
    spec: &secured { clientConfig: { service: { name: hook }, caBundle: Y2E= } }
    status: *http
  over https: { is: ready, metadata: *https, spec: *secured, status: { address: { url: 'https://hook.x.svc:8443' } } }
interceptors.triggers.tekton.dev: *interceptor

tektoninstallersets.operator.tekton.dev:
  new: { is: pending }
  without workloads: { is: ready, status: &installed { conditions: [AllDeploymentsReady=True, Ready=True] } }
  ready: { is: ready, pods: ready, status: *installed }
  Ready while its pod is replaced: { is: pending, says: its Deployment, pods: down, status: *installed }
  its webhook is down: { is: pending, status: { conditions: ['Ready=False:Error', 'WebhooksReady=False:Error'] } }

tektonpipelines.operator.tekton.dev: &component
  new: { is: pending }
  installing: { is: pending, status: { conditions: ['InstallerSetReady=False:Error', 'Ready=False:Error'] } }
  ready:
    is: ready
    status: &up { conditions: [InstallerSetAvailable=True, InstallerSetReady=True, Ready=True] }
    owns:
      - resource: tektoninstallersets.operator.tekton.dev
        kind: TektonInstallerSet
        spec: &workloads { manifests: [{ kind: Service }, { kind: Deployment }] }
        status: *installed
  Ready before its installer set is:
    is: pending
    says: TektonInstallerSet
    status: *up
    owns: &unfinished
      - resource: tektoninstallersets.operator.tekton.dev
        kind: TektonInstallerSet
        spec: *workloads
        status: { conditions: ['Ready=False:Error'] }
tektontriggers.operator.tekton.dev: *component
tektonchains.operator.tekton.dev: *component
tektonresults.operator.tekton.dev: *component
tektondashboards.operator.tekton.dev: *component
tektonaddons.operator.tekton.dev: *component
tektonpruners.operator.tekton.dev: *component
tektonschedulers.operator.tekton.dev: *component
tektonmulticlusterproxyaaes.operator.tekton.dev: *component
syncerservices.operator.tekton.dev: *component
openshiftpipelinesascodes.operator.tekton.dev: *component
manualapprovalgates.operator.tekton.dev: *component
tektonhubs.operator.tekton.dev: *component

tektonconfigs.operator.tekton.dev:
  new: { is: pending }
  upgrading: { is: pending, status: { conditions: [ComponentsReady=True, PostUpgrade=False, Ready=False] } }
  ready:
    is: ready
    status: &configured { conditions: [ComponentsReady=True, PostInstall=True, PreInstall=True, Ready=True] }
    owns: [{ resource: tektonpipelines.operator.tekton.dev, kind: TektonPipeline, status: *up }]
  Ready before an edit has reached the workloads:
    is: pending
    says: TektonInstallerSet
    status: *configured
    owns: [{ resource: tektonpipelines.operator.tekton.dev, kind: TektonPipeline, status: *up, owns: *unfinished }]
