---
- name: Stop untild, and remove its files
  ansible.builtin.shell: |
    dir={{ untild_service_dir.path | quote }}
    touch "$dir/stop"
    for _ in $(seq 600); do
      [ -e "$dir/ended" ] && exec rm -rf "$dir" {{ untild_service_job.results_file | quote }}
      sleep 0.1
    done
    echo 'untild has not ended after a minute' >&2
    exit 1
  check_mode: false
  changed_when: false

- name: Note that it has stopped
  ansible.builtin.set_fact:
    untild_service_running: false
