---
- name: Start untild
  check_mode: false
  vars:
    untild_service_log_file: "{{ untild_service_log | default(untild_service_dir.path ~ '/log') }}"
  block:
    - name: Make a directory for its state
      ansible.builtin.tempfile:
        state: directory
        prefix: untild-
      register: untild_service_dir
      changed_when: false

    # Only its parent signals it: a process ID in a file may be another's by the time it is read.
    - name: Run it in the background until it is told to stop
      ansible.builtin.shell: |
        dir={{ untild_service_dir.path | quote }} log={{ untild_service_log_file | quote }}
        trap 'touch "$dir/ended"' EXIT
        : >"$log"
        {{ (untild_service_command + untild_service_args) | map('quote') | join(' ') }} \
          --listen={{ untild_service_listen | quote }} --log-level=info 2>>"$log" &
        touch "$dir/started"
        left={{ untild_service_lifetime | int }}
        while kill -0 $! && [ ! -e "$dir/stop" ] && [ $((left -= 1)) -ge 0 ]; do sleep 1; done
        kill $! && wait
      async: '{{ untild_service_lifetime | int * 2 + 60 }}'
      poll: 0
      register: untild_service_job
      changed_when: false

    - name: Note that it has to be stopped
      ansible.builtin.set_fact:
        untild_service_running: true

    # Its own log tells, where an open port might be another program's.
    - name: Wait until it listens
      ansible.builtin.shell: |
        dir={{ untild_service_dir.path | quote }} log={{ untild_service_log_file | quote }}
        for _ in $(seq 600); do
          [ -e "$dir/ended" ] && break
          [ -e "$dir/started" ] && grep '"msg":"listening"' "$log" && exit
          sleep 0.1
        done
        cat "$log" >&2
        exit 1
      register: untild_service_start
      changed_when: false
      failed_when: false

    - name: Clear up after a failed start
      ansible.builtin.include_tasks: stop.yml
      when: untild_service_start.rc != 0

    - name: Say why it did not start
      ansible.builtin.fail:
        msg: 'untild did not start: {{ untild_service_start.stderr }}'
      when: untild_service_start.rc != 0

    - name: Set untild_url
      ansible.builtin.set_fact:
        untild_url: '{{ (untild_service_start.stdout | from_json).url }}'
