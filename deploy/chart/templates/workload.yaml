{{- if .Values.schedule }}
{{- if eq .Values.mode "approve" }}
{{- fail "with a schedule nothing is there to wait for an approval; use the mode advise or apply" }}
{{- end }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: stowage-operate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
spec:
  schedule: {{ .Values.schedule | quote }}
  timeZone: {{ .Values.timeZone | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A run that was killed may have left pods gated, and the next one clears up.
      backoffLimit: 2
      podFailurePolicy:
        rules:
        - action: FailJob
          onExitCodes: {operator: In, values: [1]}
      template:
        {{- include "stowage.pod" . | nindent 8 }}
{{- else }}
{{- $replicas := .Values.replicas | default (ternary 1 2 (or (eq .Values.mode "advise") (ne .Values.existingClaim ""))) | int }}
{{- if and .Values.existingClaim (gt $replicas 1) }}
{{- fail "one database has one user, so existingClaim needs replicas: 1" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stowage-operate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
spec:
  replicas: {{ $replicas }}
  strategy: {type: {{ ternary "Recreate" "RollingUpdate" (ne .Values.existingClaim "") }}}
  selector:
    matchLabels:
      {{- include "stowage.labels" . | nindent 6 }}
  template:
    {{- include "stowage.pod" . | nindent 4 }}
{{- end }}
