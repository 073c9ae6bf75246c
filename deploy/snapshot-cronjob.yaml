# Keeps the latest hourly snapshot on a volume.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: stowage-snapshots
  namespace: stowage
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: stowage-snapshot
  namespace: stowage
spec:
  schedule: "0 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          serviceAccountName: stowage-snapshot
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            fsGroup: 65532
            seccompProfile: {type: RuntimeDefault}
          containers:
          - name: stowage
            image: stowage:0.2.0
            args: [snapshot, -o, /snapshots/cluster.json]
            resources:
              requests: {cpu: 100m, memory: 256Mi}
            securityContext:
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              capabilities: {drop: [ALL]}
            volumeMounts:
            - {name: snapshots, mountPath: /snapshots}
          volumes:
          - name: snapshots
            persistentVolumeClaim: {claimName: stowage-snapshots}
