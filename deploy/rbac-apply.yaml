# What `stowage apply` needs to move pods. It builds on the role in rbac-snapshot.yaml.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: stowage-apply
  namespace: stowage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-apply-read
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-read}
subjects:
- {kind: ServiceAccount, name: stowage-apply, namespace: stowage}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-apply
rules:
# To follow replacements, to remove our scheduling gate, and to detach a pod whose replacement starts first.
- apiGroups: [""]
  resources: [pods]
  verbs: [watch, patch]
# To keep its cache of the cluster fresh. Without these it lists more.
- apiGroups: [""]
  resources: [namespaces, nodes, persistentvolumeclaims, persistentvolumes, resourcequotas, services]
  verbs: [watch]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [watch]
- apiGroups: [storage.k8s.io]
  resources: [csinodes]
  verbs: [watch]
- apiGroups: [apps]
  resources: [daemonsets, deployments, replicasets, statefulsets]
  verbs: [watch]
- apiGroups: [autoscaling]
  resources: [horizontalpodautoscalers]
  verbs: [watch]
- apiGroups: [resource.k8s.io]
  resources: [resourceclaims, resourceslices]
  verbs: [watch]
- apiGroups: [karpenter.sh]
  resources: [nodepools]
  verbs: [watch]
# To ask a controller how many pods it wants. Add any other kind whose pods your plans move.
- apiGroups: [apps]
  resources: [deployments, replicasets, statefulsets]
  verbs: [get]
- apiGroups: [""]
  resources: [replicationcontrollers]
  verbs: [get]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get]
- apiGroups: [apps.kruise.io]
  resources: [clonesets, statefulsets]
  verbs: [get]
# To notice an apply that keeps its lease in another namespace.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [stowage-apply]
  verbs: [get, list]
- apiGroups: [""]
  resources: [pods/eviction]
  verbs: [create]
# To nominate a node, to cordon one, and to keep autoscalers off one.
- apiGroups: [""]
  resources: [pods/status, nodes]
  verbs: [patch]
# These are made by server-side apply, so that even `create` is held to the name.
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingadmissionpolicies, mutatingadmissionpolicybindings, mutatingwebhookconfigurations]
  resourceNames: [stowage-steering]
  verbs: [create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-apply
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-apply}
subjects:
- {kind: ServiceAccount, name: stowage-apply, namespace: stowage}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: stowage-apply
  namespace: stowage
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [stowage-apply]
  verbs: [get, update, delete]
# In front of the webhook.
- apiGroups: [""]
  resources: [services]
  resourceNames: [stowage-steering]
  verbs: [create, patch, delete]
# Dry runs that show when admission is in force. RBAC cannot tell them from real pods.
- apiGroups: [""]
  resources: [pods]
  verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: stowage-apply
  namespace: stowage
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: stowage-apply}
subjects:
- {kind: ServiceAccount, name: stowage-apply, namespace: stowage}
