---
# Ansible does not pass the tags of an include_role on to the role's tasks, so under --tags they would be skipped and
# the play would go on. They are therefore tagged "always" when they are included. An imported role does inherit tags,
# and is left alone: its tags are read before any task runs, when the variable "environment" is not yet defined.
- name: Wait through untild
  tags: ["{{ 'always' if environment is defined else 'untild' }}"]
  block:
    - name: Fix the deadline
      ansible.builtin.set_fact:
        untild_wait_deadline: "{{ (now().timestamp() + untild_wait_timeout | int) | round(0, 'ceil') | int }}"
        untild_wait_reply: {}

    - name: Refuse parameters that would be overridden
      ansible.builtin.fail:
        msg: untild_wait_params may not hold timeout, deadline or format; set untild_wait_timeout
      when: untild_wait_params | list | intersect(['timeout', 'deadline', 'format']) | length > 0

    # uri would quote these in its error.
    - name: Refuse a malformed address
      ansible.builtin.fail:
        msg: untild_wait_url must be http://HOST:PORT, https://HOST:PORT or unix:PATH
      when: untild_wait_url is not match('(?i)unix:|https?://([^/?#]*@)?[^@?]*$')

    - name: Refuse a token that cannot be sent
      ansible.builtin.fail:
        msg: untild_wait_token has a line break or another character that cannot be sent
      when: untild_wait_token | default('', true) | string | trim is search('[^ -~]')

    - name: Wait for {{ untild_wait_check }}
      vars:
        untild_wait_unix: "{{ untild_wait_url is match('unix:') }}"
        untild_wait_base: "{{ 'http://localhost' if untild_wait_unix else untild_wait_url.rstrip('/') }}"
        untild_wait_clock:
          deadline: '{{ untild_wait_deadline }}'
          # Bounds the wait even where the service's clock is behind this one.
          timeout: '{{ untild_wait_timeout | int }}'
      ansible.builtin.uri:
        url: '{{ untild_wait_base }}/v1/wait/{{ untild_wait_check | urlencode }}'
        unix_socket: '{{ untild_wait_url[5:] if untild_wait_unix else omit }}'
        method: POST
        body_format: json
        body: '{{ untild_wait_params | combine(untild_wait_clock) }}'
        headers: "{{ {'Authorization': 'Bearer ' ~ untild_wait_token | trim} if untild_wait_token else {} }}"
        ca_path: '{{ untild_wait_ca_path | default(omit) }}'
        timeout: '{{ untild_wait_timeout | int + 30 }}'
        follow_redirects: none
        use_netrc: false
        use_proxy: false
      register: untild_wait_call
      # -1 is any call that got no answer. A certificate that is not trusted will not get better.
      until: >-
        untild_wait_call.status | default(0) not in [-1, 429, 503]
        or 'CERTIFICATE_VERIFY_FAILED' in untild_wait_call.msg | default('')
        or now().timestamp() > untild_wait_deadline | int
      retries: '{{ untild_wait_timeout | int // [untild_wait_delay | int, 1] | max + 2 }}'
      delay: '{{ [untild_wait_delay | int, 1] | max }}'
      check_mode: false
      failed_when: false
      # The token, a password in the URL, and a Secret among the parameters would all show at -vvv.
      no_log: true

    - name: Set untild_wait_reply
      ansible.builtin.set_fact:
        untild_wait_reply: '{{ untild_wait_call.json | default({}) }}'

    - name: Fail unless it holds
      vars:
        # These leave out a password in the URL, and the name of a CA file that is missing, which may be no path.
        untild_wait_address: "{{ untild_wait_url | regex_replace('//[^/]*@', '//') }}"
        untild_wait_error: >-
          {{ untild_wait_call.msg | default('') | regex_replace(": b?'.*", ': untild_wait_ca_path') }}
      ansible.builtin.fail:
        msg: "{{ untild_wait_reply.msg | default('no reply from untild at ' ~ untild_wait_address ~ ': ' ~ untild_wait_error) }}"
      when: untild_wait_reply.ok | default(false) is not true
