---
argument_specs:
  main:
    short_description: Start untild for a play, and stop it afterwards
    description:
      - Start it at the top of a block, and stop it in that block's C(always).
      - Sets the fact C(untild_url). Runs in check mode, and reports no change.
    options:
      untild_service_state:
        description: Stopping one that this role has not started does nothing.
        type: str
        choices: [started, stopped]
        default: started
      untild_service_command:
        description: The program, as a list of words.
        type: list
        elements: str
        default: [untild]
      untild_service_listen:
        description: Its C(--listen). Port 0 takes any free one.
        type: str
        default: 127.0.0.1:8642
      untild_service_args:
        description: More flags, such as C(--kubeconfig=FILE).
        type: list
        elements: str
        default: []
      untild_service_lifetime:
        description: Seconds after which it is stopped, in case the playbook never gets to stop it.
        type: int
        default: 14400
      untild_service_log:
        description: A file for its log, which is overwritten. Without one, the log is deleted when it stops.
        type: path
