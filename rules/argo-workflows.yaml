# Argo Workflows: argoproj/argo-workflows f016ad89eb
# From pkg/apis/workflow/v1alpha1/ and workflow/cron/operator.go.

# Like a Job, it is ready when it has succeeded.
workflows.argoproj.io:
  fail_when: self.status.phase in ["Failed", "Error"]
  for: ['jsonpath={.status.phase}=Succeeded']
  message: ['{.status.message}']

# It may have no status before its first run, and has conditions only for errors.
cronworkflows.argoproj.io:
  unless: [condition=SpecError, condition=SubmissionError]
  for: [create]

workflowtemplates.argoproj.io: exists
clusterworkflowtemplates.argoproj.io: exists
workfloweventbindings.argoproj.io: exists
