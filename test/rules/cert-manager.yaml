issuers.cert-manager.io: &issuer
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Ready=True] } }
  edited a moment ago:
    &edited {
      is: pending,
      generation: 2,
      status: { conditions: [{ type: Ready, status: 'True', observedGeneration: 1 }] },
    }
  no key pair: { is: pending, says: ErrGetKeyPair, status: { conditions: ['Ready=False:ErrGetKeyPair'] } }
clusterissuers.cert-manager.io: *issuer

certificates.cert-manager.io:
  new: { is: pending }
  being issued:
    {
      is: pending,
      says: Secret does not exist,
      status: { conditions: [Ready=False, { type: Issuing, status: 'True', message: Secret does not exist }] },
    }
  ready: { is: ready, status: { conditions: [Ready=True] } }
  ready, beside an old Issuing:
    {
      is: ready,
      generation: 2,
      status:
        {
          conditions:
            [
              { type: Ready, status: 'True', observedGeneration: 2 },
              { type: Issuing, status: 'False', reason: Issued, observedGeneration: 1 },
            ],
        },
    }
  edited a moment ago: *edited
  being renewed: { is: pending, status: { conditions: [Ready=True, 'Issuing=True:Renewing'] } }
  the renewal failed:
    {
      is: pending,
      says: rate limited,
      status: { conditions: [Ready=True, { type: Issuing, status: 'False', reason: Failed, message: rate limited }] },
    }

certificaterequests.cert-manager.io:
  new: { is: pending }
  waiting: { is: pending, status: { conditions: [Approved=True, 'Ready=False:Pending'] } }
  issued: { is: ready, status: { conditions: [Approved=True, 'Ready=True:Issued'] } }
  denied: { is: failed, status: { conditions: [Denied=True] } }
  failed:
    {
      is: failed,
      says: bad CSR,
      status: { conditions: [Approved=True, { type: Ready, status: 'False', reason: Failed, message: bad CSR }] },
    }

orders.acme.cert-manager.io: &acme
  new: { is: pending }
  waiting: { is: pending, says: propagation, status: { state: pending, reason: waiting for propagation } }
  valid: { is: ready, status: { state: valid } }
  invalid: { is: failed, says: unauthorized, status: { state: invalid, reason: unauthorized } }
challenges.acme.cert-manager.io: *acme

bundles.trust.cert-manager.io:
  synced: { is: ready, status: { conditions: [Synced=True] } }
  not synced: { is: pending, status: { conditions: [Synced=False] } }
