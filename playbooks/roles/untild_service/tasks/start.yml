---
- name: Start untild
  check_mode: false
  vars:
    untild_service_log_file: "{{ untild_service_log | default(untild_service_dir.path ~ '/log') }}"
  block:
    # A service that another run of Ansible has left behind may be for another cluster, so it is never shared.
    - name: Give this run of Ansible a random name that all hosts know
      ansible.builtin.set_fact:
        untild_service_run: '{{ hostvars.localhost.untild_service_run | default((2**62) | random) }}'
      delegate_to: localhost
      delegate_facts: true
      throttle: 1

    # Hosts whose tasks run on one machine, as under delegate_to, share one service if they ask for the same one. Each
    # leaves a file in its directory. The first to come starts it, and the last to go stops it.
    - name: Find or make the directory for its state
      vars:
        untild_service_identity:
          - '{{ hostvars.localhost.untild_service_run }}'
          - '{{ untild_service_command + untild_service_args }}'
          - '{{ untild_service_listen }}'
          - "{{ untild_service_log | default('') }}"
      ansible.builtin.shell: |
        settings=$(export -p | sed -n -e '/ KUBECONFIG=/p' -e '/ UNTILD_/p' | cksum | tr -d ' ')
        dir=${TMPDIR:-/tmp}/untild-$(id -u)-{{ untild_service_identity | to_json | hash('sha1') }}-$settings
        user=$dir/users/{{ inventory_hostname | hash('sha1') }}
        first=false
        for _ in $(seq 600); do
          mkdir -m 700 "$dir" 2>/dev/null && mkdir "$dir/users" && first=true
          # Without users/, another host is just now making the directory, or stopping the service.
          [ -O "$dir" ] && [ ! -L "$dir" ] && touch "$user" 2>/dev/null && exec printf '%s\n' "$dir" "$user" "$first"
          sleep 0.1
        done
        echo "cannot use $dir" >&2
        exit 1
      register: untild_service_joined
      changed_when: false

    - name: Note that it has to be stopped
      ansible.builtin.set_fact:
        untild_service_running: true
        untild_service_dir:
          path: '{{ untild_service_joined.stdout_lines[0] }}'
          user: '{{ untild_service_joined.stdout_lines[1] }}'

    # Only its parent signals it: a process ID in a file may be another's by the time it is read.
    - name: Run it in the background until it is told to stop
      ansible.builtin.shell: |
        dir={{ untild_service_dir.path | quote }} log={{ untild_service_log_file | quote }}
        trap 'touch "$dir/ended"' EXIT
        : >"$log"
        # On the controller, a collection that came as a tarball has untild.
        [ "$(uname -n)" = {{ lookup('pipe', 'uname -n') | quote }} ] && PATH=$PATH:{{ role_path | quote }}/../../bin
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
      when: untild_service_joined.stdout_lines[2] == 'true'

    # Its own log tells, where an open port might be another program's.
    - name: Wait until it listens
      ansible.builtin.shell: |
        dir={{ untild_service_dir.path | quote }} log={{ untild_service_log_file | quote }}
        printf %s {{ untild_service_job.results_file | default('') | quote }} >>"$dir/job"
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
