# A shared untild at http://untild.untild.svc:8642. Make its token first:
#   kubectl -n untild create secret generic untild-token --from-literal=token="$(openssl rand -hex 32)"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: untild
  namespace: untild
spec:
  replicas: 2
  selector:
    matchLabels: { app: untild }
  template:
    metadata:
      labels: { app: untild }
    spec:
      serviceAccountName: untild
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: untild }
      containers:
        - name: untild
          image: registry.example.com/untild:0.3.0
          env:
            - { name: UNTILD_LISTEN, value: '0.0.0.0:8642' }
            - { name: UNTILD_TOKEN_FILE, value: /etc/untild/token }
          ports:
            - { name: http, containerPort: 8642 }
          # /healthz needs no token, and passes while the API server is down: waits have to outlast that.
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          volumeMounts:
            - { name: token, mountPath: /etc/untild, readOnly: true }
          resources:
            requests: { cpu: 50m, memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            readOnlyRootFilesystem: true
      volumes:
        - name: token
          secret: { secretName: untild-token }
---
apiVersion: v1
kind: Service
metadata:
  name: untild
  namespace: untild
spec:
  selector: { app: untild }
  ports:
    - { name: http, port: 8642, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: untild
  namespace: untild
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: untild }
