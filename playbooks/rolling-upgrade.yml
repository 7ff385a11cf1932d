# Takes the nodes through an upgrade one at a time. It stops at the first node that does not come back, or whose
# evicted workloads do not recover. The changes are yours, in three task files. Without them it only waits.
#
#   ansible-playbook -i inventory.example.ini rolling-upgrade.yml -e kubelet_version=1.34 \
#     -e drain_tasks=$PWD/drain.yml -e upgrade_tasks=$PWD/upgrade.yml -e uncordon_tasks=$PWD/uncordon.yml
#
# drain_tasks      a task file that cordons the node and evicts its pods; the upgrade then waits until they have gone
# upgrade_tasks    a task file that upgrades the node and restarts its kubelet; without drain_tasks, it drains it too
# uncordon_tasks   a task file that puts the node back into service
# check_workloads  false goes on without waiting for the evicted workloads, which takes the right to read pods and them
# kubelet_version  the version that each node must come back with; default: any
# wait_timeout     for each wait, 40m at most; default: 10m
# untild_url       default: http://127.0.0.1:8642
#
# A second run can't know what an earlier one evicted. After a failure, see that those workloads are back first.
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

    # The node is not drained yet, so this answers 412 and lists the workloads that have a pod on it.
    - name: Note which workloads the drain will evict
      ansible.builtin.uri:
        url: '{{ untild }}/v1/check/node-drained'
        method: POST
        body_format: json
        body:
          name: '{{ inventory_hostname }}'
        status_code: [200, 412]
      register: before_drain
      when: check_workloads | default(true) | bool
      delegate_to: localhost

    - name: Drain the node
      ansible.builtin.include_tasks: '{{ drain_tasks }}'
      when: drain_tasks is defined

    - name: Wait until its pods have gone
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/node-drained'
        method: POST
        body_format: json
        body:
          name: '{{ inventory_hostname }}'
          timeout: '{{ patience }}'
      when: drain_tasks is defined
      delegate_to: localhost

    - name: Upgrade the node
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

    # This comes after the uncordon, since a pod may fit on no other node.
    - name: Wait for the evicted workloads to recover
      vars:
        evicted: '{{ before_drain.json.blockers[0].workloads | default([]) }}'
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/ready'
        method: POST
        body_format: json
        body:
          objects: '{{ evicted }}'
          timeout: '{{ patience }}'
      when: evicted | length > 0
      delegate_to: localhost
