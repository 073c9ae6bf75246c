# Optional: lets `stowage apply` carry out plans that create work, such as those of `stowage place`.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-create-work
rules:
- apiGroups: [apps]
  resources: [deployments, replicasets, statefulsets]
  verbs: [get, create, patch]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, create, patch]
- apiGroups: [""]
  resources: [pods]
  verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-create-work
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-create-work}
subjects:
- {kind: ServiceAccount, name: stowage-apply, namespace: stowage}
