# Every key and form of --credentials that the release reads.
token: { target: 127.0.0.1, token: 0123 }
token-file: { target: 127.0.0.0/8, token_file: token }
password: &basic
  target: 127.0.0.1
  username: installer
  password: 1e3
password-file:
  <<: *basic
  password_file: password
certificate:
  target: 127.0.0.1
  ca_file: ca.crt
  cert_file: client.crt
  key_file: client.key
