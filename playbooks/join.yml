# Joins machines to a cluster with kubeadm, and waits until each can run pods. If one can't, the play says why.
# It takes the groups control_planes and masters one host at a time, and then the group workers all at once. A host that
# has joined before is only checked. Each needs kubeadm 1.31 or later, the kubelet and a container runtime, and the
# cluster needs its network plugin.
#
#   ansible-playbook -i inventory.ini untild.untild.join
#
# kubeadm_host        a control-plane node that is up, and has kubectl; default: the inventory's first control plane,
#                     or else its first host
# join_configuration  fields that replace those of kubeadm's JoinConfiguration, as in {nodeRegistration: {name: w-1}}
# wait_timeout        for each wait; default: 5m
---
- name: Check the inventory
  hosts: all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Stop if there is no host to join
      ansible.builtin.fail:
        msg: The inventory has no host to join. Put them in the groups workers and control_planes.
      when: not (groups.control_planes | default([]) or groups.masters | default([]) or groups.workers | default([]))

# etcd takes one new member at a time, and one that fails may cost it its quorum.
- name: Join the control planes
  hosts: "{{ (groups.control_planes | default([]) + groups.masters | default([])) or '!all' }}"
  gather_facts: false
  become: true
  serial: 1
  any_errors_fatal: true
  vars:
    untild_is_control_plane: true
  tasks:
    - name: Join as a control plane
      ansible.builtin.import_tasks: tasks/join.yml

- name: Join the workers
  hosts: "{{ groups.workers | default([]) or '!all' }}"
  gather_facts: false
  become: true
  vars:
    untild_is_control_plane: false
  tasks:
    - name: Join as a worker
      ansible.builtin.import_tasks: tasks/join.yml
