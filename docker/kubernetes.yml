# MEEPO on Kubernetes, with one GPU per pod. docs/deployment.md explains how to apply it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: meepo
spec:
  replicas: 1
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }  # an update needs one spare GPU
  selector:
    matchLabels: { app: meepo }
  template:
    metadata:
      labels: { app: meepo }
    spec:
      terminationGracePeriodSeconds: 900  # the shutdown delay, then the accepted requests and the running jobs
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: meepo
          image: meepo:gpu  # replace with the image in your registry
          ports: [{ name: http, containerPort: 8000 }]
          env:
            - name: MEEPO_API_KEY
              valueFrom: { secretKeyRef: { name: meepo, key: api-key } }
            - name: MEEPO_METRICS_KEY
              valueFrom: { secretKeyRef: { name: meepo, key: metrics-key, optional: true } }
            - name: MEEPO_SHUTDOWN_DELAY_SECONDS  # until every proxy has stopped routing to a terminating pod
              value: "15"
          resources:
            requests: { cpu: "4", memory: 16Gi }
            limits: { memory: 16Gi, nvidia.com/gpu: 1 }  # a GPU's limit is also its request
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 4
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 15
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts: [{ name: state, mountPath: /var/lib/meepo }]
      volumes: [{ name: state, persistentVolumeClaim: { claimName: meepo } }]
---
# Jobs and compiled Triton kernels. All pods share the volume, so that a job outlives the pod that accepted it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: meepo
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 55Gi }  # `max_jobs_bytes`, and the kernels
---
apiVersion: v1
kind: Service
metadata:
  name: meepo
spec:
  selector: { app: meepo }
  ports: [{ name: http, port: 8000, targetPort: http }]
