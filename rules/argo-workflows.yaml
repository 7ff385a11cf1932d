# Argo Workflows: argoproj/argo-workflows f016ad89eb
# From pkg/apis/workflow/v1alpha1/ and workflow/cron/operator.go.

# Like a Job, it is ready when it has succeeded.
workflows.argoproj.io:
  fail_when:
    cel: self.status.phase in ["Failed", "Error"]
    says: its phase is {.status.phase}
  for: ['jsonpath={.status.phase}=Succeeded']
  message: ['{.status.message}']

# It may have no status before its first run, and has conditions only for errors. They are written and cleared only
# when a run is due.
cronworkflows.argoproj.io:
  unless: [condition=SpecError, condition=SubmissionError]
  for: [create]

workflowtemplates.argoproj.io: exists
clusterworkflowtemplates.argoproj.io: exists
workfloweventbindings.argoproj.io: exists
