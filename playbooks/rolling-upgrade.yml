# Takes the nodes through an upgrade one at a time, and stops at the first that does not come back.
# The changes are yours, in two task files. Without them it only waits.
#
#   ansible-playbook -i inventory.example.ini rolling-upgrade.yml \
#     -e upgrade_tasks=$PWD/upgrade.yml -e uncordon_tasks=$PWD/uncordon.yml -e kubelet_version=1.34
#
# upgrade_tasks    a task file that drains the node, upgrades it and restarts its kubelet
# uncordon_tasks   a task file that puts the node back into service
# kubelet_version  the version that each node must come back with; default: any
# wait_timeout     for each wait, 40m at most; default: 10m
# untild_url       default: http://127.0.0.1:8642
---
- name: Upgrade the nodes one at a time
  hosts: nodes
  gather_facts: false
  serial: 1
  any_errors_fatal: true
  vars:
    untild: "{{ untild_url | default('http://127.0.0.1:8642') }}"
    patience: "{{ wait_timeout | default('10m') }}"
  tasks:
    - name: Wait until every node is Ready, so that only one is ever out
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/node-ready'
        method: POST
        body_format: json
        body:
          name: "{{ groups['nodes'] }}"
          timeout: '{{ patience }}'
      delegate_to: localhost

    - name: Drain and upgrade the node
      ansible.builtin.include_tasks: '{{ upgrade_tasks }}'
      when: upgrade_tasks is defined

    # For a while after a restart, a node still shows its old Ready=True. reported_after sees through that,
    # provided that the node's clock agrees with this machine's.
    - name: Wait for the node to come back
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/node-ready'
        method: POST
        body_format: json
        body:
          name: '{{ inventory_hostname }}'
          kubelet_version: '{{ kubelet_version | default(omit) }}'
          reported_after: '{{ now().timestamp() }}'
          timeout: '{{ patience }}'
      delegate_to: localhost

    - name: Put the node back into service
      ansible.builtin.include_tasks: '{{ uncordon_tasks }}'
      when: uncordon_tasks is defined

    - name: Wait until the node takes pods again
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/node-ready'
        method: POST
        body_format: json
        body:
          name: '{{ inventory_hostname }}'
          schedulable: true
          timeout: '{{ patience }}'
      delegate_to: localhost
