# An application that starts only once a Job has completed. No server runs, and the wait's progress is the log.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
  namespace: untild
spec:
  selector:
    matchLabels: { app: app }
  template:
    metadata:
      labels: { app: app }
    spec:
      serviceAccountName: untild
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - name: wait
          image: registry.example.com/untild:0.3.0
          args: [wait, job, name=installer, timeout=30m]
          # kubectl describe then shows why it gave up.
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            requests: { cpu: 50m, memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            readOnlyRootFilesystem: true
      containers:
        - name: app
          image: registry.example.com/app:1
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
