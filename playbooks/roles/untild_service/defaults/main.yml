---
untild_service_state: started
untild_service_command: [untild]
untild_service_listen: 127.0.0.1:8642
untild_service_args: []
untild_service_lifetime: 14400
