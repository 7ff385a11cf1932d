# An install finds no schedulable node, because the DaemonSet that labels the nodes is still pulling its image.
#
# node_image       required: the DaemonSet's image
# node_runtime     required: the runtime that the kubelets use
# wait_timeout     for each wait, 40m at most; default: 10m
# untild_url       the untild that sees the cluster; default: http://127.0.0.1:8642
# untild_host_url  the untild on each host: a URL, or unix:PATH, which is called as root;
#                  default: unix:/run/untild/untild.sock
---
- name: Check the pre-pull on each node
  hosts: nodes
  gather_facts: false
  any_errors_fatal: true
  vars:
    untild_here: "{{ untild_host_url | default('unix:/run/untild/untild.sock') }}"
    on_socket: "{{ untild_here is match('unix:') }}"
    patience: "{{ wait_timeout | default('10m') }}"
  tasks:
    - name: Wait for the image in the kubelet's own runtime
      become: '{{ on_socket or omit }}'
      ansible.builtin.uri:
        url: "{{ 'http://localhost' if on_socket else untild_here }}/v1/wait/host-image"
        unix_socket: '{{ untild_here[5:] if on_socket else omit }}'
        method: POST
        body_format: json
        body:
          image: '{{ node_image }}'
          runtime: '{{ node_runtime }}'
          timeout: '{{ patience }}'
      tags: [pre-pull]

- name: Wait for the nodes to be labelled
  hosts: localhost
  gather_facts: false
  connection: local
  vars:
    untild: "{{ untild_url | default('http://127.0.0.1:8642') }}"
    patience: "{{ wait_timeout | default('10m') }}"
  tasks:
    # Without on_nodes this passes at 1 of 1, while only the first node has joined.
    - name: Wait for a sync pod on every node
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/rollout'
        method: POST
        body_format: json
        body:
          kind: DaemonSet
          namespace: openshift-node
          name: sync
          on_nodes: "{{ groups['nodes'] }}"
          timeout: '{{ patience }}'
      tags: [rollout]

    - name: Wait until every node is annotated
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/node-annotations'
        method: POST
        body_format: json
        body:
          name: "{{ groups['nodes'] }}"
          timeout: '{{ patience }}'

    - name: Wait for a schedulable infra node
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/node-selector'
        method: POST
        body_format: json
        body:
          selector: node-role.kubernetes.io/infra=true
          timeout: '{{ patience }}'

    - name: Wait until the cluster knows that every node has the image
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/image-pulled'
        method: POST
        body_format: json
        body:
          name: "{{ groups['nodes'] }}"
          image: '{{ node_image }}'
          runtime: '{{ node_runtime }}'
          timeout: '{{ patience }}'
