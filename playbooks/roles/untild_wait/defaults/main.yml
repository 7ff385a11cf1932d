---
untild_wait_params: {}
untild_wait_timeout: 300
untild_wait_delay: 2
untild_wait_url: "{{ untild_url | default('http://127.0.0.1:8642') }}"
untild_wait_token: "{{ untild_token | default('') }}"
