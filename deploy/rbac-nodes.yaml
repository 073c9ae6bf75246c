# Optional: lets `stowage apply --provider` buy nodes and delete them. Keep only the rules of your provider.
# --provider command needs none.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-nodes
rules:
# --provider karpenter
- apiGroups: [karpenter.sh]
  resources: [nodeclaims]
  verbs: [get, list, create, patch, delete]
- apiGroups: [karpenter.sh]
  resources: [nodepools]
  verbs: [get]
# To make a NodePool the owner of a NodeClaim, where admission guards owner references.
- apiGroups: [karpenter.sh]
  resources: [nodepools/finalizers]
  verbs: [update]
# --provider cluster-api, in the management cluster. A RoleBinding in the Machines' namespace is enough.
- apiGroups: [cluster.x-k8s.io]
  resources: [machinedeployments, machines]
  verbs: [get, list, patch]
- apiGroups: [cluster.x-k8s.io]
  resources: [machinesets]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-nodes
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-nodes}
subjects:
- {kind: ServiceAccount, name: stowage-apply, namespace: stowage}
