"""What ansible-doc shows for the task. Its code is in plugins/action/wait.py."""

DOCUMENTATION = r"""
module: wait
short_description: Wait until a check of untild passes
description:
  - Waits until the check passes, and otherwise fails with the cause. While it waits, it prints a line when the cause
    changes.
  - Every option that is not listed here is a parameter of the check, and untild validates it. C(untild checks) lists
    the checks, and C(untild checks NAME) the parameters of one.
  - With I(server), or else the variable C(untild_url), it calls that service. It repeats the call after a lost
    connection, a 429 or a 503, always with the same deadline.
  - With no server, or with I(kubeconfig), it runs C(untild wait).
  - It acts on the controller, unless I(run_on=host). It runs in check mode and never reports a change.
author: The untild project (!UNKNOWN)
options:
  check:
    description: The check, such as C(ready), C(rollout) or C(node-ready).
    type: str
    required: true
  timeout:
    description: The limit for the whole wait, repeats included, in seconds or as in C(90s) or C(1h30m).
    type: raw
    default: 5m
  title:
    description:
      - Names the wait on untild's page and in its log.
      - The default is the task's name and host. Under C(no_log) there is none.
    type: str
  run_on:
    description:
      - Where the wait runs. The default is the variable C(untild_run_on), or else C(controller).
      - With C(host) it runs on the task's host or its C(delegate_to), with C(become), C(environment) and that host's
        paths. It then calls no service. A host with no untild of this version gets a copy of the single file.
      - It is required if the task's host or delegate is not the controller, and the wait has one of the host's checks
        or a loopback URL or port. So it is if the task is delegated to such a host and names a kubeconfig or a file of
        I(credentials), also in its C(environment).
      - A I(server) at that host's inventory name or C(ansible_host) needs none. Nor does a host's check that goes to a
        service with C(expect_hostname).
    type: str
    choices: [controller, host]
  server:
    description: The URL of an untild service, or C(unix:PATH). The default is the variable C(untild_url).
    type: str
  token:
    description: The service's bearer token. The default is the variable C(untild_token).
    type: str
  ca_path:
    description: A PEM file with the CA of a service that speaks HTTPS.
    type: path
  kubeconfig:
    description:
      - The kubeconfig for C(untild wait), which need not exist yet. It can't be combined with I(server).
      - The default is what the C(K8S_AUTH_*) variables say, as for C(kubernetes.core). Then comes C(KUBECONFIG), then
        C(~/.kube/config), then the pod's ServiceAccount.
    type: path
  context:
    description: The kubeconfig's context. A service offers only the contexts that it was started with.
    type: str
  executable:
    description:
      - The untild program, on the machine where the wait runs. The default is the variable C(untild_executable).
      - Without either, the controller runs the collection's single file, or else C(untild) on the PATH.
    type: path
  single_file:
    description:
      - The single file on the controller that I(run_on=host) copies, as for a host of another architecture.
      - The default is the variable C(untild_single_file), then the collection's own, then C(untild) on the PATH.
    type: path
  credentials:
    description:
      - The entries of a credentials file, by name. The parameter C(credential) of the check C(http) chooses one.
      - Their files are read where the wait runs. It can't be combined with a service.
    type: dict
notes:
  - On the controller, a relative path starts at the playbook's directory. In the collection's own playbooks it starts
    at the working directory.
  - The task's C(environment) reaches C(untild wait), so any flag can be given as its variable, such as
    C(UNTILD_ALLOW_TARGET).
"""

EXAMPLES = r"""
- name: Apply the application
  kubernetes.core.k8s:
    src: app.yaml
  register: applied

- name: Wait until all of it is ready
  untild.untild.wait:
    check: ready
    objects: "{{ applied }}"
    timeout: 10m
    stuck_for: 1m

- name: Wait for this node, on a cluster that the play has just made
  untild.untild.wait:
    check: node-ready
    name: "{{ inventory_hostname }}"
    kubeconfig: install/auth/kubeconfig

- name: Wait for this node's etcd
  untild.untild.wait:
    run_on: host
    check: http
    url: https://127.0.0.1:2379/health
    credential: etcd
    credentials:
      etcd:
        target: https://127.0.0.1:2379
        ca_file: /etc/kubernetes/pki/etcd/ca.crt
        cert_file: /etc/kubernetes/pki/etcd/healthcheck-client.crt
        key_file: /etc/kubernetes/pki/etcd/healthcheck-client.key
  become: true

- name: Wait through a service
  untild.untild.wait:
    check: cluster-operators
    stable_for: 2m
    timeout: 45m
    server: https://untild.example.com
    token: "{{ vault_untild_token }}"
"""

RETURN = r"""
msg:
  description: untild's message. After a failure, the first blockers follow it.
  returned: always
  type: str
  sample: 3 of 3 nodes ready after 41s
log:
  description: The last lines of the first container that crashed or failed.
  returned: after a failure that has such a container
  type: list
  elements: str
reply:
  description: The whole reply of untild, with C(outcome), C(reason), C(blockers), C(matched) and C(mark).
  returned: when untild answered; after a failure, only if the task has C(register)
  type: dict
"""
