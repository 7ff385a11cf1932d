---
argument_specs:
  main:
    short_description: Wait until a check of untild holds
    description:
      - Repeats the call only on a lost connection, 429 or 503, and always with the same deadline.
      - Sets the fact C(untild_wait_reply), and fails with its C(msg). Runs in check mode.
    options:
      untild_wait_check:
        description: The check, such as C(node-ready).
        type: str
        required: true
      untild_wait_params:
        description: Its parameters, without C(timeout), C(deadline) and C(format).
        type: dict
        default: {}
      untild_wait_timeout:
        description: Seconds for the whole wait, repeats included.
        type: int
        default: 300
      untild_wait_delay:
        description: Seconds before a repeat.
        type: int
        default: 2
      untild_wait_url:
        description: A URL or C(unix:PATH). Defaults to C(untild_url), or else C(http://127.0.0.1:8642).
        type: str
      untild_wait_token:
        description: The bearer token, which is never shown. Defaults to C(untild_token), or else none.
        type: str
      untild_wait_ca_path:
        description: A PEM file with the CA of an untild that serves HTTPS.
        type: path
