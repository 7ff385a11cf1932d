# A node never returns from its upgrade, because the old kubelet's slices are still there.
# Run this once the old kubelet is stopped: a running one keeps its slices active.
#
# start_tasks      a task file that starts the new kubelet
# wait_timeout     for each wait, 40m at most; default: 2m
# untild_url       the untild that sees the cluster; default: http://127.0.0.1:8642
# untild_host_url  the untild on each host: a URL, or unix:PATH, which is called as root;
#                  default: unix:/run/untild/untild.sock
---
- name: Bring an upgraded node back
  hosts: nodes
  gather_facts: false
  vars:
    untild: "{{ untild_url | default('http://127.0.0.1:8642') }}"
    untild_here: "{{ untild_host_url | default('unix:/run/untild/untild.sock') }}"
    on_socket: "{{ untild_here is match('unix:') }}"
    patience: "{{ wait_timeout | default('2m') }}"
  tasks:
    - name: Wait until the old kubelet's slices are gone
      become: '{{ on_socket or omit }}'
      ansible.builtin.uri:
        url: "{{ 'http://localhost' if on_socket else untild_here }}/v1/wait/systemd-unit"
        unix_socket: '{{ untild_here[5:] if on_socket else omit }}'
        method: POST
        body_format: json
        body:
          unit: kubepods*.slice
          state: inactive
          timeout: '{{ patience }}'
      tags: [slices]

    - name: Start the new kubelet
      ansible.builtin.include_tasks: '{{ start_tasks }}'
      when: start_tasks is defined

    - name: Wait for the node, cordoned or not
      ansible.builtin.uri:
        url: '{{ untild }}/v1/wait/node-ready'
        method: POST
        body_format: json
        body:
          name: '{{ inventory_hostname }}'
          timeout: '{{ patience }}'
      delegate_to: localhost
