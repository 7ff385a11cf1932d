# Takes the nodes through an upgrade one at a time. It stops at the first node that does not come back, or whose
# evicted workloads do not recover. The changes are yours, in three task files. Without them it only waits.
# The controller needs the collection, and no service has to run.
#
#   ansible-playbook -i inventory.ini untild.untild.rolling_upgrade -e kubelet_version=1.34 \
#     -e drain_tasks=drain.yml -e upgrade_tasks=upgrade.yml -e uncordon_tasks=uncordon.yml
#
# drain_tasks      a task file that cordons the node and evicts its pods; the upgrade then waits until they have gone
# upgrade_tasks    a task file that upgrades the node and restarts its kubelet; without drain_tasks, it drains it too
# uncordon_tasks   a task file that puts the node back into service
# check_workloads  false goes on without waiting for the evicted workloads, which takes the right to read pods and them
# check_host       false leaves out the check host-node, which logs in to the node and becomes root
# kubelet_version  the version that each node must come back with; default: any
# wait_timeout     for each wait; default: 10m
# untild_url       a service that answers for the cluster; the next two then don't count; default: none
# kubeconfig       default: the usual one, or /etc/kubernetes/admin.conf with kubeconfig_host
# kubeconfig_host  the host that has the kubeconfig, and asks the cluster as root; default: the controller asks
#
# A relative path starts at the working directory. A task file that is not there may be beside this playbook.
# A second run can't know what an earlier one evicted. After a failure, see that those workloads are back first.
---
- name: Upgrade the nodes one at a time
  hosts: nodes
  gather_facts: false
  serial: 1
  any_errors_fatal: true
  vars:
    patience: "{{ wait_timeout | default('10m') }}"
    # Your task files see these too, so the names keep clear of an inventory's.
    untild_cwd: "{{ '.' | realpath }}"

    untild_on_host: '{{ kubeconfig_host is defined and untild_url is undefined }}'
    untild_asker: "{{ kubeconfig_host if untild_on_host | bool else 'localhost' }}"
    # An empty one stays empty, for the task to refuse.
    untild_kubeconfig_path: >-
      {{ kubeconfig | default('/etc/kubernetes/admin.conf') if untild_on_host | bool
         else kubeconfig and [untild_cwd, kubeconfig | expanduser] | path_join }}
    untild_has_kubeconfig: '{{ untild_url is undefined and (kubeconfig is defined or kubeconfig_host is defined) }}'

    # Where to find the task file that an include gives as untild_tasks_name.
    untild_tasks_here: '{{ [untild_cwd, untild_tasks_name | expanduser] | path_join }}'
    untild_tasks_beside: '{{ [playbook_dir, untild_tasks_name] | path_join }}'
    untild_tasks: >-
      {{ untild_tasks_beside if untild_tasks_beside is file and untild_tasks_here is not file else untild_tasks_here }}
  tasks:
    # The defaults are on each wait, since those of a play or a block would also reach the waits in your task files.
    - name: Wait until every node is Ready, so that only one is ever out
      untild.untild.wait:
        check: node-ready
        name: "{{ groups['nodes'] }}"
        timeout: '{{ patience }}'
      delegate_to: '{{ untild_asker }}'
      become: '{{ untild_on_host }}'
      module_defaults: &cluster
        untild.untild.wait:
          run_on: "{{ 'host' if untild_on_host | bool else 'controller' }}"
          kubeconfig: '{{ untild_kubeconfig_path if untild_has_kubeconfig | bool else omit }}'

    # The node is not drained yet, so this times out and lists the workloads that have a pod on it.
    - name: Note which workloads the drain will evict
      untild.untild.wait:
        check: node-drained
        name: '{{ inventory_hostname }}'
        timeout: 0
      register: before_drain
      failed_when: false
      when: check_workloads | default(true) | bool
      delegate_to: '{{ untild_asker }}'
      become: '{{ untild_on_host }}'
      module_defaults: *cluster

    # This is a task of its own because the one above would print its whole reply.
    - name: Stop if the workloads could not be seen
      ansible.builtin.fail:
        msg: 'cannot tell which workloads run on the node: {{ before_drain.msg }}'
      when:
        - before_drain is not skipped
        - before_drain.reply.outcome | default('') not in ['satisfied', 'timeout']

    - name: Drain the node
      ansible.builtin.include_tasks: '{{ untild_tasks }}'
      vars:
        untild_tasks_name: '{{ drain_tasks }}'
      when: drain_tasks is defined

    # In check mode nothing is changed, so the waits for a change are left out.
    - name: Wait until its pods have gone
      untild.untild.wait:
        check: node-drained
        name: '{{ inventory_hostname }}'
        timeout: '{{ patience }}'
      when: drain_tasks is defined and not ansible_check_mode
      delegate_to: '{{ untild_asker }}'
      become: '{{ untild_on_host }}'
      module_defaults: *cluster

    - name: Upgrade the node
      ansible.builtin.include_tasks: '{{ untild_tasks }}'
      vars:
        untild_tasks_name: '{{ upgrade_tasks }}'
      when: upgrade_tasks is defined

    - name: Note the time
      ansible.builtin.set_fact:
        untild_upgraded_at: '{{ now().timestamp() }}'

    # The node can say why its kubelet is down, where the cluster would only see it go silent.
    - name: Wait until the node itself is sound
      untild.untild.wait:
        check: host-node
        run_on: host
        timeout: '{{ patience }}'
      become: true
      when: check_host | default(true) | bool and not ansible_check_mode

    # For a while after a restart, a node still shows its old Ready=True. reported_after sees through that,
    # provided that the node's clock agrees with the controller's.
    - name: Wait for the node to come back
      untild.untild.wait:
        check: node-ready
        name: '{{ inventory_hostname }}'
        kubelet_version: '{{ kubelet_version | default(omit) }}'
        reported_after: '{{ untild_upgraded_at }}'
        timeout: '{{ patience }}'
      when: not ansible_check_mode
      delegate_to: '{{ untild_asker }}'
      become: '{{ untild_on_host }}'
      module_defaults: *cluster

    - name: Put the node back into service
      ansible.builtin.include_tasks: '{{ untild_tasks }}'
      vars:
        untild_tasks_name: '{{ uncordon_tasks }}'
      when: uncordon_tasks is defined

    - name: Wait until the node takes pods again
      untild.untild.wait:
        check: node-ready
        name: '{{ inventory_hostname }}'
        schedulable: true
        timeout: '{{ patience }}'
      when: not ansible_check_mode
      delegate_to: '{{ untild_asker }}'
      become: '{{ untild_on_host }}'
      module_defaults: *cluster

    # This comes after the uncordon, since a pod may fit on no other node.
    - name: Wait for the evicted workloads to recover
      vars:
        evicted: '{{ before_drain.reply.blockers[0].workloads | default([]) }}'
      untild.untild.wait:
        check: ready
        objects: '{{ evicted }}'
        timeout: '{{ patience }}'
      when: evicted | length > 0 and not ansible_check_mode
      delegate_to: '{{ untild_asker }}'
      become: '{{ untild_on_host }}'
      module_defaults: *cluster

    # A runtime that can't make sandboxes shows that only once pods come back.
    - name: Wait until the node is sound with its pods back
      untild.untild.wait:
        check: host-node
        run_on: host
        timeout: '{{ patience }}'
      become: true
      when: check_host | default(true) | bool and not ansible_check_mode
