{{- $acts := ne .Values.mode "advise" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: stowage-operate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.serviceAccountAnnotations }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-operate
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
rules:
- apiGroups: [""]
  resources: [namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, resourcequotas, services]
  verbs: [get, list, watch]
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list, watch]}
- {apiGroups: [storage.k8s.io], resources: [csinodes], verbs: [list, watch]}
- {apiGroups: [apps], resources: [daemonsets, deployments, replicasets, statefulsets], verbs: [get, list, watch]}
- {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
- {apiGroups: [resource.k8s.io], resources: [resourceclaims, resourceslices], verbs: [list, watch]}
- {apiGroups: [karpenter.sh], resources: [nodepools], verbs: [get, list, watch]}
- {apiGroups: [metrics.k8s.io], resources: [nodes, pods], verbs: [list]}
{{- if $acts }}
# To move pods, to cordon nodes, and to tell of it.
- {apiGroups: [""], resources: [pods, pods/status, nodes], verbs: [patch]}
- {apiGroups: [""], resources: [pods/eviction, events], verbs: [create]}
# To ask a controller how many pods it wants.
- {apiGroups: [""], resources: [replicationcontrollers], verbs: [get]}
- {apiGroups: [batch], resources: [jobs], verbs: [get]}
- {apiGroups: [apps.kruise.io], resources: [clonesets, statefulsets], verbs: [get]}
# To notice an apply that keeps its lease in another namespace.
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [stowage-apply], verbs: [get, list]}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingadmissionpolicies, mutatingadmissionpolicybindings, mutatingwebhookconfigurations]
  resourceNames: [stowage-steering]
  verbs: [create, patch, delete]
{{- if eq .Values.provider "karpenter" }}
- {apiGroups: [karpenter.sh], resources: [nodeclaims], verbs: [get, list, create, patch, delete]}
- {apiGroups: [karpenter.sh], resources: [nodepools/finalizers], verbs: [update]}
{{- else if eq .Values.provider "cluster-api" }}
- {apiGroups: [cluster.x-k8s.io], resources: [machinedeployments, machines], verbs: [get, list, patch]}
- {apiGroups: [cluster.x-k8s.io], resources: [machinesets], verbs: [list]}
{{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-operate
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-operate}
subjects:
- {kind: ServiceAccount, name: stowage-operate, namespace: {{ .Release.Namespace }}}
{{- if $acts }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: stowage-operate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
rules:
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [stowage-apply, stowage-operate]
  verbs: [get, update, delete]
- {apiGroups: [""], resources: [configmaps], resourceNames: [stowage-operate], verbs: [get, patch]}
- {apiGroups: [""], resources: [services], resourceNames: [stowage-steering], verbs: [create, patch, delete]}
# Dry runs that show when admission is in force. RBAC cannot tell them from real pods.
- {apiGroups: [""], resources: [pods], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: stowage-operate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: stowage-operate}
subjects:
- {kind: ServiceAccount, name: stowage-operate, namespace: {{ .Release.Namespace }}}
{{- end }}
