---
- name: Stop untild and remove its files, unless another host still uses it
  ansible.builtin.shell: |
    dir={{ untild_service_dir.path | quote }}
    rm -f {{ untild_service_dir.user | quote }}
    rmdir "$dir/users" 2>/dev/null || exit 0
    touch "$dir/stop"
    for _ in $(seq 600); do
      [ -e "$dir/ended" ] && exec rm -rf "$dir" "$(cat "$dir/job")"
      sleep 0.1
    done
    echo 'untild has not ended after a minute' >&2
    exit 1
  check_mode: false
  changed_when: false

- name: Note that it has stopped
  ansible.builtin.set_fact:
    untild_service_running: false
