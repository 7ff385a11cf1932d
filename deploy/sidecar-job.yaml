# An installer with untild beside it. A native sidecar (Kubernetes 1.29 and later) starts first and ends with the Job.
apiVersion: batch/v1
kind: Job
metadata:
  name: installer
  namespace: untild
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: untild
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - name: untild
          image: registry.example.com/untild:0.3.0
          restartPolicy: Always
          env:
            # Only this pod's containers reach its loopback. Remove this under hostNetwork.
            - { name: UNTILD_TRUST_LOCAL, value: 'true' }
          # The kubelet's own HTTP probes can't reach a loopback listener.
          startupProbe:
            exec: { command: [untild, health] }
            periodSeconds: 1
            timeoutSeconds: 10
            failureThreshold: 60
          resources:
            requests: { cpu: 50m, memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            readOnlyRootFilesystem: true
      containers:
        # Yours goes here, with ansible-playbook as its command.
        - name: installer
          image: registry.example.com/installer:1
          command:
            - curl
            - --no-progress-meter
            - --no-buffer
            - --fail-with-body
            - http://127.0.0.1:8642/v1/wait/node-ready?min_count=1&timeout=10m&format=progress
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
