# An OpenShift upgrade stands still behind a slow kube-apiserver. Each wait outlives the API server's restarts.
#
# release             required: the version being installed, such as "4.10.3"
# apiserver_revision  the revision that kube-apiserver must reach on each master; default: not waited for
# settle_for          how long the operators must stay settled; default: 30s
# wait_seconds        for each wait; default: 7200
# untild_url          default: http://127.0.0.1:8642
---
- name: See an upgrade to its end
  hosts: localhost
  gather_facts: false
  connection: local
  vars:
    untild: "{{ untild_url | default('http://127.0.0.1:8642') }}"
    # These waits may outlast the 40 minutes of a bare uri task, so each task has a timeout of its own too.
    patience: '{{ wait_seconds | default(7200) }}'
  tasks:
    - name: Wait for kube-apiserver's new revision
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/static-pod'
        method: POST
        timeout: '{{ patience | int + 30 }}'
        body_format: json
        body:
          name: kube-apiserver
          namespace: openshift-kube-apiserver
          on_nodes: "{{ groups['masters'] }}"
          revision: '{{ apiserver_revision }}'
          timeout: '{{ patience }}'
      when: apiserver_revision is defined

    - name: Wait for the release
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/cluster-version'
        method: POST
        timeout: '{{ patience | int + 30 }}'
        body_format: json
        body:
          version: '{{ release }}'
          timeout: '{{ patience }}'

    - name: Wait for the operators to settle
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/cluster-operators'
        method: POST
        timeout: '{{ patience | int + 30 }}'
        body_format: json
        body:
          version: '{{ release }}'
          stable_for: "{{ settle_for | default('30s') }}"
          timeout: '{{ patience }}'

    - name: Wait for the pools, which the release does not cover
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/machine-config-pool'
        method: POST
        timeout: '{{ patience | int + 30 }}'
        body_format: json
        body:
          current: true
          timeout: '{{ patience }}'
