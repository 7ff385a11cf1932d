'*.*.services.k8s.aws':
  new: { is: pending, resource: &bucket buckets.s3.services.k8s.aws }
  being created:
    {
      is: pending,
      resource: &database dbinstances.rds.services.k8s.aws,
      status: { conditions: [ACK.ResourceSynced=False, Ready=False] },
    }
  synced: { is: ready, resource: *bucket, status: { conditions: [ACK.ResourceSynced=True, Ready=True] } }
  being created, before 0.53: { is: pending, resource: *database, status: { conditions: [ACK.ResourceSynced=False] } }
  synced, before 0.53:
    {
      is: ready,
      resource: *database,
      status: { conditions: [ACK.ReferencesResolved=True, ACK.LateInitialized=True, ACK.ResourceSynced=True] },
    }
  with advice:
    { is: ready, resource: *bucket, status: { conditions: [ACK.Advisory=True, ACK.ResourceSynced=True, Ready=True] } }
  denied:
    {
      is: pending,
      says: AccessDenied,
      resource: *bucket,
      status:
        { conditions: [{ type: ACK.Recoverable, status: 'True', message: AccessDenied }, ACK.ResourceSynced=Unknown] },
    }
  its role is gone, and Ready is left over:
    {
      is: pending,
      says: ACK.ResourceSynced,
      resource: *bucket,
      status: { conditions: [ACK.ResourceSynced=False, Ready=True] },
    }
  waiting for a reference:
    {
      is: pending,
      says: subnets is not synced,
      resource: *database,
      status:
        {
          conditions:
            [{ type: ACK.ReferencesResolved, status: Unknown, reason: subnets is not synced, message: unresolved }],
        },
    }
  refused:
    {
      is: failed,
      says: InvalidParameterValue,
      resource: *database,
      status:
        {
          conditions:
            [
              { type: ACK.Terminal, status: 'True', message: InvalidParameterValue },
              ACK.ResourceSynced=False,
              'Ready=False:ACK.Terminal',
            ],
        },
    }
  broken, and called synced:
    { is: failed, resource: *database, status: { conditions: [ACK.Terminal=True, ACK.ResourceSynced=True] } }

fieldexports.services.k8s.aws:
  its source is not synced: { is: pending, spec: &from { from: { resource: { kind: Bucket, name: logs } } } }
  exported: { is: ready, spec: *from, status: { conditions: [] } }
  with advice: { is: ready, spec: *from, status: { conditions: [ACK.Advisory=True] } }
  no such field:
    {
      is: pending,
      says: no such path,
      spec: *from,
      status: { conditions: [{ type: ACK.Recoverable, status: 'True', message: no such path }] },
    }
  a bad path: { is: pending, spec: *from, status: { conditions: [ACK.Terminal=True] } }

adoptedresources.services.k8s.aws:
  adopted: { is: ready, status: { conditions: [ACK.Adopted=True] } }
  not found: { is: pending, status: { conditions: [ACK.Adopted=False] } }
