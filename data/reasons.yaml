# What each reason in a reply means, and what to do about it. `untild explain` prints an entry, and `npm run generate`
# writes them all into docs/failures.md. A test fails if src/ or rules/ can give a reason that has no entry here.
#
# The entries are grouped under the headings of that page. Each has:
#
#   means:   what is the case
#   do:      what the reader can do about it
#   copied:  true, if untild only passes the reason on from an object's status

The wait as a whole:
  Satisfied:
    means: The check holds. This is the reason of every pass.
    do: Nothing.
  NotFound:
    means: >-
      An object that you named does not exist, or does not match your selector. On a host, it is the unit, runtime or
      static pod that is missing.
    do: Check the name, the namespace and the context, and that the task which creates it has run.
  KindNotServed:
    means: The API server does not serve the kind or the API group.
    do: Check the spelling, and that its CRD or APIService is installed.
  TooFew:
    means: >-
      Fewer objects match than the wait needs. Under `rollout` it can also mean that the workload wants fewer pods
      than `min_pods`.
    do: Check the selector and the namespace. For a DaemonSet, check its `nodeSelector` and tolerations.
  TooMany:
    means: More objects match than `exact_count` allows.
    do: Narrow the selector, or use `min_count`.
  StillExists:
    means: You are waiting for an object to go, and nobody has deleted it.
    do: Check that the delete ran, on this cluster.
  Terminating:
    means: The object is being deleted, and has not gone yet.
    do: The message names its finalizers. Check the controller that should remove them.
  NotStable:
    means: The check held when time ran out, but had not yet held for all of `stable_for`.
    do: Raise `timeout`. If it flaps, `timeline` shows what broke it.
  Stuck:
    means: A pod has been in an error state for all of `stuck_for`.
    do: Fix the error that follows in the message.

untild could not see:
  Unreachable:
    means: >-
      The API server, or another source such as systemd or the runtime, did not answer or answered with an error.
    do: >-
      The message has the address and the error. On a control-plane node, `host-static-pods` tells why the API server
      is down.
  NoKubeconfig:
    means: The kubeconfig, or a file that it names, is missing or can't be used.
    do: Check `--kubeconfig` and `KUBECONFIG` on the machine where untild runs.
  Unauthorized:
    means: With status 502, the API server refused untild's credentials. With 401, untild refused your token.
    do: Renew the kubeconfig's token or certificate, or send the token of `--token-file`.
  Forbidden:
    means: >-
      With status 502, RBAC does not let untild read something that the wait needs. With 403, untild does not let this
      caller ask that.
    do: >-
      The message names the verb and the resource to grant, or the flag to set. To wait for rights that are still to
      come, add `fail_fast=false`.
  NoCredential:
    means: >-
      The `credential` of an `http` check is not in the `--credentials` file, is for another target, or can't be read.
    do: Correct the entry that the message names.
  NotReadYet:
    means: The first read had not ended yet.
    do: Raise `timeout`, and check how fast the API server answers.
  Overloaded:
    means: untild had read the objects, but was too busy to evaluate them in time.
    do: Give it more CPU, or spread the waits over more replicas.
  ClusterChanged:
    means: The context got another server or CA during the wait. On another cluster, every object would look deleted.
    do: If it is the same cluster, repeat the call.
  ShuttingDown:
    means: untild got a signal to stop while the wait was open.
    do: Repeat the call. With `deadline`, the repeat still ends on time.
  HungUp:
    means: The caller closed its connection. You see this on the page and in the log.
    do: Raise the timeout of the client, or of a proxy in between.
  NotEnded:
    means: A `--report` file says this while the wait runs. If it stays, the command was killed.
    do: Give the CI job more time than the wait's `timeout`.

The request was refused:
  BadRequest:
    means: A parameter is unknown, missing, empty or badly formed.
    do: The message names it. `untild checks CHECK` lists the parameters.
  UnknownCheck:
    means: There is no check of that name.
    do: '`untild checks` lists them.'
  UnknownRoute:
    means: The URL's path is not one of untild's.
    do: Call `/v1/wait/CHECK`.
  UnknownWait:
    means: No wait has that number, or untild no longer keeps it.
    do: Ask the replica that ran the wait. A restart forgets all waits.
  MethodNotAllowed:
    means: The route does not take that HTTP method.
    do: Use GET or POST.
  BodyTooLarge:
    means: >-
      With status 413, the request's body is over the limit. Under `http`, the URL's body is longer than the 1 MiB
      that untild reads.
    do: Split the request, or ask a URL with a shorter answer.
  HeadersTooLarge:
    means: The URL and the headers are too long together.
    do: Send long lists and marks in the body.
  RequestTimeout:
    means: The request did not arrive whole in time.
    do: Check the client, and any proxy in between.
  TooManyWaits:
    means: untild has no room for another wait just now.
    do: Repeat the call. The message says which limit to raise.
  ExpressionTooCostly:
    means: An expression or a JSONPath takes too much CPU, or `fields` would make the reply too large.
    do: Simplify it, or choose fewer objects.
  InternalError:
    means: untild has a bug.
    do: Report it, with the error from the service's log.

Just after a change:
  StaleStatus:
    means: The object's controller has not yet reported on its latest spec.
    do: If this lasts, check that the controller or operator runs.
  JustEdited:
    means: The spec changed in the last five seconds, and the status can't show whether a controller has seen that.
    do: Wait. If this lasts, something keeps editing the object.
  OtherObject:
    means: The object has another UID than the one in the task's result that you passed.
    do: >-
      Check that untild reads the same cluster as that task. If it does, someone has deleted the object and made it
      again.
  NotApplied:
    means: The object does not have the images of the manifest that you passed.
    do: Check that the manifest was applied. If something else sets the images, add `match_images=false`.
  OldImage:
    means: A container still runs the image from before the change.
    do: If this lasts, look for a slow or failing pull in the message.
  OldEndpoints:
    means: A Service's endpoints still have the pods or ports from before the change.
    do: If this lasts, check kube-controller-manager.
  PodResizePending:
    means: The kubelet has not begun to resize the pod.
    do: Check that the node has room for the new size.
  NotCounted:
    means: A ResourceQuota's limits are not in force yet, or its use has not been counted.
    do: If this lasts, check kube-controller-manager.
  NoTarget:
    means: An autoscaler's target does not exist.
    do: Correct its `scaleTargetRef`, or create the workload.
  NotScaled:
    means: An autoscaler's target has fewer pods than `minReplicas`, or wants more than `maxReplicas`.
    do: Look at the autoscaler's conditions, and at the target's pods.

Workloads and Jobs:
  Updating:
    means: >-
      Not all pods have the new template yet. For OpenShift, a pool's nodes or an operator are still being updated.
    do: The message goes on to the pod or the node that holds it up. If it shows no error, allow more time.
  PodsUnavailable:
    means: Fewer of the workload's pods are available than it wants.
    do: The message goes on to the pod that holds it up.
  OldPodsRemain:
    means: Pods from before the change still run, or are terminating.
    do: Check that the new pods become ready, and how long the old ones take to stop.
  NotAvailable:
    means: The workload has all its pods, but still says `Available=False`.
    do: Read that condition's message.
  NoPodOnNode:
    means: A node of `on_nodes` has no such pod.
    do: Check that the node has joined, and that the pod's selector and tolerations allow it there.
  NotComplete:
    means: The Job has neither completed nor failed.
    do: If the message shows no error in its pod, allow more time.
  Suspended:
    means: The Job has `spec.suspend` set.
    do: Resume it, or check the queue that should.
  Failed:
    means: The Job or the pod has failed, and its status gives no further reason.
    do: Read the log in the reply.
  NotStarted:
    means: A DeploymentConfig has not begun its rollout, or a static pod's container has not started.
    do: Check the DeploymentConfig's triggers, or the kubelet's error in the message.
  ProgressDeadlineExceeded:
    means: The Deployment made no progress for `progressDeadlineSeconds`. This fails the wait.
    do: Fix the pod's error that follows in the message, or roll back.
    copied: true
  BackoffLimitExceeded:
    means: The Job's pods have failed more often than `backoffLimit` allows. This fails the wait.
    do: Read the log in the reply. Then delete the Job, and create it again.
    copied: true
  DeadlineExceeded:
    means: The Job or the pod ran for longer than its `activeDeadlineSeconds`.
    do: Raise that limit, or find what was slow.
    copied: true

Pods:
  Pending:
    means: The pod has not been scheduled, or the kubelet has not reported on it yet.
    do: If this lasts, check the scheduler and the pod's node.
    copied: true
  Unschedulable:
    means: No node can take the pod.
    do: The message names the selector, resource, taint or claim that is in the way.
  ContainerCreating:
    means: The kubelet is mounting volumes, setting up the pod's network or pulling an image.
    do: The message says which, if an event tells.
    copied: true
  PodInitializing:
    means: The container is waiting for the pod's init containers, or for its own image.
    do: If this lasts, read the event in the message.
    copied: true
  Initializing:
    means: An init container is still running.
    do: Its log in the reply often says what it is waiting for.
  Waiting:
    means: The container has not started, and the kubelet gives no reason.
    do: Look at the kubelet's log on the pod's node.
  ErrImagePull:
    means: The last pull of the image failed.
    do: The message has the registry's answer. Check the image's name, the pull secret and the node's network.
    copied: true
  ImagePullBackOff:
    means: Pulls of the image have failed, and the kubelet is pausing before the next.
    do: Do the same as for `ErrImagePull`.
    copied: true
  InvalidImageName:
    means: The image's name is not well formed.
    do: Look for an unset variable or a capital letter in it.
    copied: true
  CreateContainerConfigError:
    means: The container needs a ConfigMap, a Secret or a key that is missing, or its security context can't be met.
    do: Create or correct what the message names. The kubelet keeps trying.
    copied: true
  CrashLoopBackOff:
    means: The container keeps exiting, and the kubelet is pausing before the next start.
    do: Read the exit code and the log in the reply.
    copied: true
  CrashLooping:
    means: The container or unit has crashed, and its present run has not lasted long enough to count.
    do: Read the log in the reply. If the crashes have stopped, the wait passes within a minute.
  Error:
    means: The container exited with a code other than 0.
    do: Read the log in the reply.
    copied: true
  OOMKilled:
    means: The kernel killed the container because it ran out of memory.
    do: Raise its memory limit.
    copied: true
  Evicted:
    means: The kubelet ended the pod because the node was short of disk or memory.
    do: Free the resource that the message names.
    copied: true
  Exited:
    means: The container has ended, and the runtime gives no reason.
    do: Read the exit code and the log in the reply.
  NotReady:
    means: >-
      The container runs but is not ready, or another object says `Ready=False` and gives no reason. Under
      `api-ready`, the API server fails a health check.
    do: >-
      Compare the readiness probe with what the container does. For the API server, the message names the checks that
      fail.
  Running:
    means: The pod is meant to finish, and is still running.
    do: Allow more time. If it should run for good, wait for `condition=Ready`.
  StillRunning:
    means: One container of the pod has completed, and another keeps the pod from ending.
    do: 'Make the helper a sidecar: an init container with `restartPolicy: Always`.'
  TooManyRestarts:
    means: The pod has restarted more often than `max_restarts` allows. This fails the wait.
    do: Read the last exit and the log in the reply.
  OldRevision:
    means: A static pod is not yet at the `revision` that you gave.
    do: Check the operator's installer pod on that node.
  RolledBack:
    means: A static pod did not come up at the new revision, and has fallen back to the one before.
    do: The operator retries. Check the pod's init containers and the node's load.
  NotMatched:
    means: The static pod exists, but `where` is false for it.
    do: Check the expression, and that the kubelet has read the new manifest.

Nodes and images:
  KubeletNotReady:
    means: The kubelet says that its node is not ready.
    do: The message says why. Most often the network plugin or the runtime is not up.
    copied: true
  NodeStatusUnknown:
    means: The kubelet has stopped reporting.
    do: Check the machine, its kubelet, and its route to the API server.
    copied: true
  LeaseNotRenewed:
    means: The node still says Ready, but its kubelet has stopped renewing its Lease.
    do: The node is probably down or rebooting. Check the machine.
  NotReported:
    means: The node has not reported since the time in `reported_after`.
    do: Check that its kubelet runs, and that its clock is right.
  VersionMismatch:
    means: The kubelet, the cluster operator or the cluster is not at the wanted version.
    do: Check that the upgrade has begun. After a kubelet's upgrade, check that it was restarted.
  Cordoned:
    means: The node is marked unschedulable.
    do: Run `kubectl uncordon`, unless a drain is under way.
  Tainted:
    means: The node has a taint that keeps pods away.
    do: Remove the taint, or name it in `tolerate`.
  NotCordoned:
    means: '`node-drained` needs the node to be cordoned, and it is not.'
    do: Run `kubectl drain` or `kubectl cordon`.
  PodsRemain:
    means: Pods that a drain must evict are still on the node.
    do: The message names them, and any disruption budget that keeps them there.
  AnnotationMissing:
    means: The node does not have the annotation.
    do: The message goes on to the pod that should set it.
  AnnotationMismatch:
    means: The node's annotation has another value than you asked for.
    do: Check the value, and the pod that should set it.
  AnnotationUnchanged:
    means: The node's annotations are the same as in the mark.
    do: Check that the configuration really changed, and the pod that should sync it.
  ImageMissing:
    means: The node or its runtime does not have the image.
    do: Check that the pull ran, and used the kubelet's runtime.
  ImageInOtherRuntime:
    means: The image is on the host, but in another runtime's store.
    do: Pull it with the kubelet's runtime, as `crictl pull` does.
  ImageListTruncated:
    means: The node's status lists only some of its images, so it may or may not have this one.
    do: Ask the runtime itself with `host-image`.
  RuntimeMismatch:
    means: The node runs another container runtime than `runtime` says. This fails the wait.
    do: Correct the parameter, or the kubelet's configuration.
  RuntimeUnknown:
    means: The node has not reported its runtime yet.
    do: If this lasts, run `host-node` on the machine.

Marks:
  NotRestarted:
    means: The pod or the unit is still in the run that the mark recorded.
    do: Check that the task which restarts it has run, after the mark was taken.
  NotRebooted:
    means: The node still has the boot ID that the mark recorded.
    do: Check that the reboot began, and that the kubelet has come back.
  Restarted:
    means: Something in the mark has restarted, been replaced or gone, and you forbade that. This fails the wait.
    do: Read why it exited, with `kubectl logs --previous` or `journalctl`.
  NotInMark:
    means: The object was created after the mark, so it does not count toward `min_passing`.
    do: Look at what became of the objects that were in the mark.
  LifeUnknown:
    means: The object reports nothing that would show a restart, such as a boot ID.
    do: Take the mark once the object is up.

Conditions, expressions and custom resources:
  ConditionMissing:
    means: The object does not have the condition yet.
    do: The message lists the conditions that it has. Check the spelling, and that its controller runs.
  ConditionNotMet:
    means: The condition has another status than you asked for.
    do: Read the condition's message.
  FieldMissing:
    means: A JSONPath or an expression reads a field that the object does not have yet.
    do: Compare the path with `kubectl get -o yaml`.
  ValueMismatch:
    means: The field has another value than you asked for.
    do: The message shows both values.
  UntilFalse:
    means: The `until` expression is false.
    do: The message shows the values that it read.
  FailWhen:
    means: A `fail_when` of yours, or of a built-in rule, is true. This fails the wait.
    do: The message says what the object reports.
  ExpressionError:
    means: An expression or a JSONPath can't be evaluated on this object, as when it compares a string with a number.
    do: Correct it as the message says.
  WhereError:
    means: The `where` expression can't be evaluated on this object, so untild can't tell whether to leave it out.
    do: Guard optional fields with `has()`.
  NoReadySignal:
    means: untild has no rule for this kind, and the object has no Ready condition.
    do: Check that its operator runs. If the kind never has such a condition, add the rule that the hint offers.
  NotSettled:
    means: The object says that it is ready, or nearly so, but another part of its status shows work or trouble.
    do: The message names that part.
  Stalled:
    means: The object's controller has given up, and says `Stalled=True`. This fails the wait.
    do: Correct what the message names, and apply the object again.
  NoWorkload:
    means: The custom object has no status, and its operator has made no workload for it.
    do: Check that the operator runs, and watches this namespace.
  NothingOwned:
    means: The object does not yet own something that its rule requires.
    do: Check its operator's log.

Services, volumes and other objects under ready:
  NoEndpoints:
    means: The Service has no ready endpoint. For a webhook, it is the Service that the webhook calls.
    do: The message goes on to the pod that is not ready, or says that the selector matches none.
  NoSuchPort:
    means: A Service or a webhook names a port that its target does not have.
    do: Correct the port's name or number.
  NoAddress:
    means: No load balancer or controller has given the object an address.
    do: Check that the cluster has one, and that the object names its class.
  NoService:
    means: A webhook calls a Service that does not exist.
    do: Create the Service, or correct its name.
  NoCA:
    means: A webhook has no certificate in its `caBundle` yet.
    do: Check whatever injects it, such as cert-manager.
  NamesNotAccepted:
    means: A CRD's names clash with those of another CRD.
    do: Change the name that the message gives.
  NotBound:
    means: The claim has no volume yet.
    do: The message has its latest event. Check its StorageClass and that class's provisioner.
  Lost:
    means: The claim's volume is gone. This fails the wait.
    do: Restore the PersistentVolume, or create the claim again.
  Resizing:
    means: The claim has less storage than it now asks for.
    do: If this lasts, check its events and the CSI driver.
  Modifying:
    means: The claim's change to another VolumeAttributesClass is not done.
    do: Check that the class exists, and that the CSI driver supports it.
  NotActive:
    means: The namespace is not Active.
    do: If it is being deleted, wait for it to go, and create it again.
  NoServiceAccount:
    means: The namespace has no `default` ServiceAccount yet, so it would refuse pods.
    do: If this lasts, check kube-controller-manager.
  NoToken:
    means: No controller has put a token into the ServiceAccount's Secret.
    do: Check that the ServiceAccount in its annotation exists.
  NotAggregated:
    means: The ClusterRole does not yet have the rules of the roles that it aggregates.
    do: If this lasts, check kube-controller-manager.
  NoParent:
    means: The route has no `parentRefs`, so no Gateway serves it.
    do: Name a Gateway.
  NotAccepted:
    means: A Gateway, or its controller, has not accepted the route or the policy.
    do: Check the Gateway's name, its listeners and their `allowedRoutes`.

Operators that have built-in rules:
  NotInstalled:
    means: OLM has not finished installing the operator.
    do: >-
      The message says where it stands. Check the catalog, the channel, the OperatorGroup, and any InstallPlan that
      needs approval.
  RequirementsNotMet:
    means: The operator's ClusterServiceVersion needs a CRD, an API or a right that is missing.
    do: Install what the message names.
  NotConnected:
    means: OLM has no working connection to the CatalogSource.
    do: Check the catalog's pod, and its image or address.
  NotResolved:
    means: OLM has not worked out the OperatorGroup's namespaces yet.
    do: If this lasts, check OLM's pods.
  ReplicaSetCreateError:
    means: Argo Rollouts could not create the Rollout's new ReplicaSet.
    do: Correct what the message names.
  ScaledObjectPaused:
    means: KEDA's ScaledObject is paused.
    do: Remove its pause annotation.
  ScaledJobPaused:
    means: KEDA's ScaledJob is paused.
    do: Remove its pause annotation.
  RestartRequired:
    means: KubeVirt's VirtualMachine has a change that only a restart applies.
    do: Restart the virtual machine.
  NoMatchingNode:
    means: NMState's policy selects no node.
    do: Correct its `nodeSelector`.
  UnsupportedValue:
    means: Istio's ztunnel can't enforce the AuthorizationPolicy's CUSTOM action.
    do: Attach the policy to a gateway or a waypoint.

OpenShift:
  Progressing:
    means: The cluster or the operator is still working toward its release.
    do: The message names the operator or the node that is at work. If it shows no error, allow more time.
  Failing:
    means: The ClusterVersion says `Failing=True`.
    do: Fix the operator that the message names. To accept this state, add `allow_failing=true`.
  Degraded:
    means: The operator, the pool or the node says that it is degraded.
    do: The message has its own explanation. Fix any broken node first.
  DegradedUnknown:
    means: The operator does not know whether it is degraded.
    do: Check the operator's pod.
  NodeDegraded:
    means: A node of the pool could not apply its configuration.
    do: The message names the node and its error.
    copied: true
  RenderDegraded:
    means: The pool's MachineConfigs can't be merged into one.
    do: Correct the MachineConfig that the message names.
    copied: true
  NoClusterVersion:
    means: No ClusterVersion says which release the operators should reach.
    do: Give `version`.
  ReleaseUnknown:
    means: The update names an image, and the cluster has not read that image's version yet.
    do: If this lasts, look at the ClusterVersion's `ReleaseAccepted` condition.
  NotRendered:
    means: The pool's rendered configuration is not yet the one that you are waiting for.
    do: Check the MachineConfig's role label, and the machine-config controller.
  OtherPool:
    means: '`changed_from` has no configuration of this pool.'
    do: Pass each pool's own rendered name from before the change.
  NoPool:
    means: No MachineConfigPool selects the MachineConfig.
    do: Correct its role label.
  Paused:
    means: The pool is paused, so its nodes are not being updated.
    do: Set its `spec.paused` to false.
  NotAdmitted:
    means: No router has admitted the Route.
    do: Check the ingress controller, and its route selector.
  NotImported:
    means: A tag of the ImageStream has not been imported yet.
    do: If this lasts, check that the cluster reaches the registry.
  ImportFailed:
    means: The import of an ImageStream's tag failed.
    do: The message has the registry's answer. Correct it, and run `oc import-image`.

The host that untild runs on:
  UnitNotActive:
    means: The systemd unit is not active.
    do: Start it. If it is starting, read its journal in the reply.
  UnitFailed:
    means: The unit has failed.
    do: Read its journal in the reply.
  UnitActive:
    means: You are waiting for the unit to stop, and it is still active.
    do: Stop it, and check what might start it again.
  JobQueued:
    means: The unit is in the wanted state, but systemd is about to start or stop it.
    do: If this lasts, `systemctl list-jobs` shows what that job is waiting for.
  CgroupNotEmpty:
    means: The unit has stopped, but its cgroup still has processes.
    do: End the processes, or stop the slices that hold them.
  ReadOnlyCgroup:
    means: The process sees a cgroup mount as read-only.
    do: Mount `/sys/fs/cgroup` read-write in the kubelet's container, and restart it.
  RuntimeDown:
    means: The container runtime does not answer on its socket.
    do: Start it, and read its journal in the reply.
  RuntimeNotReady:
    means: The runtime answers, and says that it is not ready.
    do: The message has its reason.
  CriNotServed:
    means: containerd runs, but its CRI plugin is off or failed to load.
    do: Take `cri` out of `disabled_plugins`, or fix `/etc/containerd/config.toml`. Then restart containerd.
  CgroupDriverMismatch:
    means: The kubelet and the runtime use different cgroup drivers.
    do: Set both to the same one, and restart both.
  SandboxImageMissing:
    means: The runtime has not pulled its sandbox (pause) image.
    do: Pull it with `crictl pull`. If that fails, correct the image in the runtime's configuration.
  SandboxFailing:
    means: The kubelet keeps failing to create a pod's sandbox.
    do: The message has the error. It is usually about the network plugin or the sandbox image.
  NetworkNotReady:
    means: The runtime has no working CNI configuration.
    do: Install a network plugin, or fix its pod on this node.
  CniProgramMissing:
    means: The CNI configuration names a program that is not on the host.
    do: Install the CNI plugins, or restart the pod that brings them.
  NotJoined:
    means: The kubelet has no configuration, so no `kubeadm init` or `join` has got that far.
    do: Read kubeadm's error. Check its endpoint, token and CA hash.
  InvalidConfig:
    means: The kubelet's configuration file can't be read or parsed.
    do: Correct the file that the message names.
  Starting:
    means: The kubelet or a static pod's container has only just started.
    do: Allow more time.
  KubeletUnhealthy:
    means: The kubelet runs, but fails its `/healthz`.
    do: Read `journalctl -u kubelet`.
  NoCredentials:
    means: The kubelet has no usable kubeconfig or client certificate yet.
    do: Check whether its certificate request is waiting for approval.
  CredentialsRefused:
    means: The API server refuses the kubelet's certificate or bootstrap token.
    do: Make a new token, and join the node again.
  ServerUnreachable:
    means: This host can't reach the API server in the kubelet's kubeconfig.
    do: Check the address, DNS, the firewall and the load balancer.
  CertificateNotValid:
    means: A certificate on this host has expired, or is not valid yet.
    do: Check the clock. Renew a control plane's certificates with `kubeadm certs renew`.
  InvalidManifest:
    means: A static pod's manifest can't be parsed, or two files define the same pod.
    do: Correct the file. Keep backups outside the manifests' folder.
  ManifestChanged:
    means: A static pod's containers are from before the last change of its manifest.
    do: If this lasts, read the kubelet's journal.
  EtcdUnhealthy:
    means: The etcd member on this host runs, but fails its health check.
    do: It has usually lost its quorum. Bring the other members back.

URLs and ports:
  ConnectionRefused:
    means: The host answers, and nothing listens on the port.
    do: Check that the server has started, and which address it listens on.
  ConnectionFailed:
    means: The connection failed in another way, as with DNS, a timeout or a certificate.
    do: The message has the error.
  UnexpectedStatus:
    means: The URL answers with another status than you asked for.
    do: For an error, the message quotes the body. If the status is fine, add it to `status`.
  TextMissing:
    means: The body, or the port's greeting, does not have the text in `contains`.
    do: Compare the text with what the server sends.
  NotJson:
    means: '`until` or `fields` needs JSON, and the body is not JSON.'
    do: Check the URL, or use `contains`.
  PortOpen:
    means: You are waiting for the port to close, and it still accepts connections.
    do: Check that the server was stopped.
