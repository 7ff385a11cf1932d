# A kubelet in a container can't write its cgroups, and for a moment its node still reads Ready.
# Run this just after the kubelet's restart.
#
# kubelet_pid      a process in the kubelet's container; default: the oldest one called kubelet
# wait_timeout     for each wait, 40m at most; default: 2m
# untild_url       the untild that sees the cluster; default: http://127.0.0.1:8642
# untild_host_url  the untild on each host: a URL, or unix:PATH, which is called as root;
#                  default: unix:/run/untild/untild.sock
---
- name: See a restarted kubelet back to work
  hosts: nodes
  gather_facts: false
  vars:
    untild: "{{ untild_url | default('http://127.0.0.1:8642') }}"
    untild_here: "{{ untild_host_url | default('unix:/run/untild/untild.sock') }}"
    on_socket: "{{ untild_here is match('unix:') }}"
    patience: "{{ wait_timeout | default('2m') }}"
  tasks:
    - name: Find the kubelet
      ansible.builtin.command: pgrep --oldest --exact kubelet
      register: kubelet_found
      changed_when: false
      when: kubelet_pid is not defined
      tags: [cgroups]

    - name: Check that the kubelet can write its cgroups
      become: '{{ on_socket or omit }}'
      ansible.builtin.uri:
        url: "{{ 'http://localhost' if on_socket else untild_here }}/v1/check/cgroups-writable"
        unix_socket: '{{ untild_here[5:] if on_socket else omit }}'
        method: POST
        body_format: json
        body:
          pid: '{{ kubelet_pid | default(kubelet_found.stdout) }}'
      tags: [cgroups]

    - name: Wait for a Ready that is newer than the restart
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/node-ready'
        method: POST
        body_format: json
        body:
          name: '{{ inventory_hostname }}'
          reported_after: '{{ now().timestamp() }}'
          timeout: '{{ patience }}'
      delegate_to: localhost
