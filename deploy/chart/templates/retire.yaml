{{- /* Helm takes rights away before pods end, and an apply that has lost them would leave new pods gated. */}}
{{- $role := lookup "rbac.authorization.k8s.io/v1" "Role" .Release.Namespace "stowage-operate" }}
{{- if and $role (eq .Values.mode "advise") }}
{{- if dig "spec" "holderIdentity" "" (lookup "coordination.k8s.io/v1" "Lease" .Release.Namespace "stowage-apply") }}
{{- fail "an apply is under way, and would lose its rights; run `stowage operate --pause`, and try again once it has wound down" }}
{{- end }}
{{- end }}
{{- if ne .Values.mode "advise" }}
{{- $values := mergeOverwrite (deepCopy .Values) (dict "schedule" "once") }}
{{- $_ := set $values "existingClaim" "" }}
apiVersion: batch/v1
kind: Job
metadata:
  name: stowage-retire
  namespace: {{ .Release.Namespace }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 1
  activeDeadlineSeconds: 280
  template:
    {{- include "stowage.pod" (dict "Values" $values "Release" .Release "Chart" .Chart "retires" true) | nindent 4 }}
{{- end }}
