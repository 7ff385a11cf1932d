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
    is: pending
    says: its last issuance failed; rate limited
    status:
      conditions:
        - Ready=True
        - &failure { type: Issuing, status: 'False', reason: Failed, message: rate limited, observedGeneration: 1 }
  the renewal was denied:
    is: pending
    status: { conditions: [Ready=True, { type: Issuing, status: 'False', reason: Policy, observedGeneration: 1 }] }
  the renewal failed, before an edit that asks for no new certificate:
    is: pending
    says: rate limited
    generation: 2
    status:
      renewalTime: '2026-03-01T00:00:00Z'
      lastFailureTime: '2026-03-01T00:00:05Z'
      conditions: [&ready { type: Ready, status: 'True', observedGeneration: 2 }, *failure]
  a bad edit was reverted:
    is: ready
    generation: 2
    status:
      revision: 1
      renewalTime: '2026-03-01T00:00:00Z'
      lastFailureTime: '2026-02-01T00:00:00Z'
      conditions: [*ready, *failure]
    owns:
      - resource: certificaterequests.cert-manager.io
        kind: CertificateRequest
        metadata: { annotations: { cert-manager.io/certificate-revision: '2' } }
        status: { conditions: [Approved=True, 'Ready=False:Failed'] }
  its issuer is misspelt:
    is: pending
    says: Issuer not found
    status: { revision: 1, conditions: [Ready=False, Issuing=True] }
    owns:
      - resource: certificaterequests.cert-manager.io
        kind: CertificateRequest
        metadata: { annotations: { cert-manager.io/certificate-revision: '1' } }
        status: { conditions: [Denied=True] }
      - resource: certificaterequests.cert-manager.io
        kind: CertificateRequest
        metadata: { annotations: { cert-manager.io/certificate-revision: '2' } }
        status:
          conditions: [Approved=True, { type: Ready, status: 'False', reason: Pending, message: Issuer not found }]
  its challenge is stuck:
    is: pending
    says: wrong status code 404
    status: { conditions: [Ready=False, Issuing=True] }
    owns:
      - resource: certificaterequests.cert-manager.io
        kind: CertificateRequest
        metadata: { annotations: { cert-manager.io/certificate-revision: '1' } }
        status: { conditions: [Approved=True, 'Ready=False:Pending'] }
        owns:
          - resource: orders.acme.cert-manager.io
            kind: Order
            status: { state: pending }
            owns:
              - { resource: challenges.acme.cert-manager.io, kind: Challenge, status: { state: valid } }
              - resource: challenges.acme.cert-manager.io
                kind: Challenge
                status: { state: pending, reason: wrong status code 404 }

certificaterequests.cert-manager.io:
  new: { is: pending, says: neither approved nor denied }
  no controller serves its issuer:
    is: pending
    says: its issuer vault has not answered
    spec: { issuerRef: { name: vault, group: example.com } }
    status: { conditions: [Approved=True] }
  waiting: { is: pending, status: { conditions: [Approved=True, 'Ready=False:Pending'] } }
  issued: { is: ready, status: { conditions: [Approved=True, 'Ready=True:Issued'] } }
  denied:
    is: failed
    says: it was denied; no policy allows it
    status: { conditions: [{ type: Denied, status: 'True', message: no policy allows it }] }
  invalid: { is: failed, says: it is invalid, status: { conditions: [Approved=True, InvalidRequest=True] } }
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
