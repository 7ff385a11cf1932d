# The controllers restart while only nodes are being upgraded, and nobody notices.
# Give controllers_unit or controllers_pod, or both.
#
# controllers_unit       their systemd unit on each master
# controllers_pod        the name in their static pod's manifest
# controllers_namespace  that pod's namespace; default: kube-system
# upgrade_tasks          a task file that upgrades a worker
# wait_timeout           for each wait, 40m at most; default: 2m
# untild_url             the untild that sees the cluster; default: http://127.0.0.1:8642
# untild_host_url        the untild on each host: a URL, or unix:PATH, which is called as root;
#                        default: unix:/run/untild/untild.sock
---
- name: Mark the controllers
  hosts: masters
  gather_facts: false
  any_errors_fatal: true
  vars:
    untild: "{{ untild_url | default('http://127.0.0.1:8642') }}"
    untild_here: "{{ untild_host_url | default('unix:/run/untild/untild.sock') }}"
    on_socket: "{{ untild_here is match('unix:') }}"
    patience: "{{ wait_timeout | default('2m') }}"
  tasks:
    - name: Insist on something to watch
      ansible.builtin.assert:
        that: controllers_unit is defined or controllers_pod is defined
        fail_msg: Give controllers_unit or controllers_pod.
        quiet: true

    - name: Mark the unit
      become: '{{ on_socket or omit }}'
      ansible.builtin.uri:
        url: "{{ 'http://localhost' if on_socket else untild_here }}/v1/wait/systemd-unit"
        unix_socket: '{{ untild_here[5:] if on_socket else omit }}'
        method: POST
        body_format: json
        body:
          unit: '{{ controllers_unit }}'
          mark: true
          timeout: '{{ patience }}'
      register: unit_before
      when: controllers_unit is defined

    - name: Mark the pod
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/static-pod'
        method: POST
        body_format: json
        body:
          name: '{{ controllers_pod }}'
          namespace: "{{ controllers_namespace | default('kube-system') }}"
          on_nodes: '{{ inventory_hostname }}'
          mark: true
          timeout: '{{ patience }}'
      delegate_to: localhost
      register: pod_before
      when: controllers_pod is defined

- name: Upgrade the workers
  hosts: workers
  gather_facts: false
  tasks:
    - name: Upgrade the worker
      ansible.builtin.include_tasks: '{{ upgrade_tasks }}'
      when: upgrade_tasks is defined

- name: Check that the controllers ran throughout
  hosts: masters
  gather_facts: false
  vars:
    untild: "{{ untild_url | default('http://127.0.0.1:8642') }}"
    untild_here: "{{ untild_host_url | default('unix:/run/untild/untild.sock') }}"
    on_socket: "{{ untild_here is match('unix:') }}"
    patience: "{{ wait_timeout | default('2m') }}"
  tasks:
    - name: Check that the unit has not restarted
      become: '{{ on_socket or omit }}'
      ansible.builtin.uri:
        url: "{{ 'http://localhost' if on_socket else untild_here }}/v1/wait/systemd-unit"
        unix_socket: '{{ untild_here[5:] if on_socket else omit }}'
        method: POST
        body_format: json
        body:
          unit: '{{ controllers_unit }}'
          not_restarted_since: '{{ unit_before.json.mark }}'
          timeout: '{{ patience }}'
      when: controllers_unit is defined

    - name: Check that the pod has not restarted
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/static-pod'
        method: POST
        body_format: json
        body:
          name: '{{ controllers_pod }}'
          namespace: "{{ controllers_namespace | default('kube-system') }}"
          on_nodes: '{{ inventory_hostname }}'
          not_restarted_since: '{{ pod_before.json.mark }}'
          timeout: '{{ patience }}'
      delegate_to: localhost
      when: controllers_pod is defined
