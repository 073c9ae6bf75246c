# What `stowage agent` needs: all that `stowage apply` may do, and to create, follow and delete work. It builds on
# the roles of `kubectl apply -k deploy`.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: stowage-agent
  namespace: stowage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-agent
rules:
- apiGroups: [apps]
  resources: [deployments, replicasets, statefulsets]
  verbs: [get, create, patch, delete]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, create, patch, delete]
- apiGroups: [""]
  resources: [pods]
  verbs: [create, delete]
# To tell what a consolidation moves.
- apiGroups: [""]
  resources: [events]
  verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-agent
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-agent}
subjects:
- {kind: ServiceAccount, name: stowage-agent, namespace: stowage}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-agent-read
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-read}
subjects:
- {kind: ServiceAccount, name: stowage-agent, namespace: stowage}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-agent-apply
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-apply}
subjects:
- {kind: ServiceAccount, name: stowage-agent, namespace: stowage}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: stowage-agent
  namespace: stowage
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: stowage-apply}
subjects:
- {kind: ServiceAccount, name: stowage-agent, namespace: stowage}
