# Carries out the plan in the ConfigMap "stowage-plan":
#
#   kubectl -n stowage create configmap stowage-plan --from-file=plan.json
apiVersion: batch/v1
kind: Job
metadata:
  name: stowage-apply
  namespace: stowage
spec:
  # An apply that stops has a reason, which someone should read before it runs again.
  backoffLimit: 0
  template:
    metadata:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        karpenter.sh/do-not-disrupt: "true"
    spec:
      serviceAccountName: stowage-apply
      restartPolicy: Never
      # Time to remove gates and admission configuration after SIGTERM.
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: stowage
        image: stowage:0.2.0
        args: [apply, /plan/plan.json, --yes]
        env:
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
        - {name: plan, mountPath: /plan, readOnly: true}
      volumes:
      - name: plan
        configMap: {name: stowage-plan}
