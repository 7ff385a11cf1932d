---
# The role untild_wait explains these tags.
- name: Start or stop untild
  tags: ["{{ 'always' if environment is defined else 'untild' }}"]
  block:
    - name: Stop the untild that this role started
      ansible.builtin.include_tasks: stop.yml
      when: untild_service_state == 'stopped' and untild_service_running | default(false)

    - name: Start untild, unless this role already has
      ansible.builtin.include_tasks: start.yml
      when: untild_service_state == 'started' and not untild_service_running | default(false)
