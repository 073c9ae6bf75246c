# Optional: lets `stowage apply --force-cleanup` delete the stuck pods that a plan lists.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-force-cleanup
rules:
- apiGroups: [""]
  resources: [pods]
  verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-force-cleanup
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-force-cleanup}
subjects:
- {kind: ServiceAccount, name: stowage-apply, namespace: stowage}
