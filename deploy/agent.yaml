# Runs the agent under the account of agent-rbac.yaml. The Secret says who it is and where the service is:
#
#   kubectl -n stowage create secret generic stowage-agent --from-literal=cluster=east \
#     --from-literal=server=https://stowage.example.com:7070 --from-file=token --from-file=ca.crt
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stowage-agent
  namespace: stowage
spec:
  # A cluster has one agent at a time.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: stowage-agent}
  template:
    metadata:
      labels: {app.kubernetes.io/name: stowage-agent}
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        karpenter.sh/do-not-disrupt: "true"
    spec:
      serviceAccountName: stowage-agent
      # Time to remove gates and admission configuration after SIGTERM.
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: stowage
        image: stowage:0.2.0
        args: [agent, --cluster, $(CLUSTER), --token-file, /agent/token, --ca, /agent/ca.crt]
        env:
        - name: CLUSTER
          valueFrom:
            secretKeyRef: {name: stowage-agent, key: cluster}
        - name: STOWAGE_SERVER
          valueFrom:
            secretKeyRef: {name: stowage-agent, key: server}
        # Where the webhook listens, and how it finds its own pod to put a Service in front of.
        - name: POD_IP
          valueFrom:
            fieldRef: {fieldPath: status.podIP}
        resources:
          requests: {cpu: 100m, memory: 256Mi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: agent, mountPath: /agent, readOnly: true}
        - {name: scratch, mountPath: /tmp}
      volumes:
      - name: agent
        secret: {secretName: stowage-agent}
      - name: scratch
        emptyDir: {}
