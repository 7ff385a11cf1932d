l2advertisements.metallb.io:
  never gets a status: { is: ready, spec: { ipAddressPools: [lab] } }
ipaddresspools.metallb.io:
  with counts: { is: ready, status: { assignedIPv4: 1, assignedIPv6: 0, availableIPv4: 9, availableIPv6: 0 } }
configurationstates.metallb.io:
  new: { is: pending }
  valid: { is: ready, status: { result: Valid } }
  invalid: { is: pending, says: no such secret, status: { result: Invalid, errorSummary: no such secret } }
metallbs.metallb.io:
  new: { is: pending }
  working: { is: pending, status: { conditions: [Available=False, Progressing=True, Degraded=False] } }
  ready: { is: ready, status: { conditions: [Available=True, Upgradeable=True, Progressing=False, Degraded=False] } }
  degraded: { is: pending, status: { conditions: [Available=False, Progressing=False, Degraded=True] } }
  Available before its pods are replaced:
    { is: pending, says: its Deployment, pods: down, status: { conditions: [Available=True, Progressing=False] } }
