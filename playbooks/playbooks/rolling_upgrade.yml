---
- name: Run rolling-upgrade.yml as untild.untild.rolling_upgrade
  ansible.builtin.import_playbook: ../rolling-upgrade.yml
