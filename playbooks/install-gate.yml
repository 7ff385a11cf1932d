# Holds an OpenShift 3 install until the cluster can take its first workloads. It changes nothing.
# It waits for the annotation of OpenShift 3's sync pods, which no other cluster has. For kubeadm, see kubeadm.yml.
#
#   ansible-playbook -i inventory.example.ini untild.untild.install_gate
#
# node_image      required: the image that every node must have
# node_runtime    the runtime that the nodes must run; default: any
# infra_selector  default: node-role.kubernetes.io/infra=true
# wait_timeout    for each wait, 40m at most; default: 10m
# untild_url      default: http://127.0.0.1:8642
---
- name: Wait until the cluster can take workloads
  hosts: localhost
  gather_facts: false
  connection: local
  vars:
    untild: "{{ untild_url | default('http://127.0.0.1:8642') }}"
    patience: "{{ wait_timeout | default('10m') }}"
  tasks:
    - name: Wait for the API server
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/api-ready'
        method: POST
        body_format: json
        body:
          timeout: '{{ patience }}'

    # Naming the nodes keeps this from passing while only the first has joined.
    - name: Wait until every node of the inventory is annotated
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
          selector: "{{ infra_selector | default('node-role.kubernetes.io/infra=true') }}"
          timeout: '{{ patience }}'

    - name: Wait until every node has the image
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/image-pulled'
        method: POST
        body_format: json
        body:
          name: "{{ groups['nodes'] }}"
          image: '{{ node_image }}'
          runtime: '{{ node_runtime | default(omit) }}'
          timeout: '{{ patience }}'
