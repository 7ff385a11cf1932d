workflows.argoproj.io:
  new: { is: pending }
  running: { is: pending, status: { phase: Running } }
  succeeded: { is: ready, status: { phase: Succeeded, conditions: [Completed=True] } }
  failed:
    { is: failed, says: exit code 1, status: { phase: Failed, message: exit code 1, conditions: [Completed=True] } }
  could not run: { is: failed, says: its phase is Error, status: { phase: Error } }

cronworkflows.argoproj.io:
  before its first run: { is: ready }
  has run: { is: ready, status: { phase: Active, lastScheduledTime: '2026-01-01T00:00:00Z', conditions: [] } }
  a bad schedule:
    {
      is: pending,
      says: malformed,
      status: { conditions: [{ type: SpecError, status: 'True', message: the schedule is malformed }] },
    }
  could not submit: { is: pending, status: { conditions: [SubmissionError=True] } }
