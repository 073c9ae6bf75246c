{{- if and .Values.schedule (or .Values.monitoring.serviceMonitor .Values.monitoring.rules) }}
{{- fail "a CronJob serves no metrics; watch for its failed Jobs instead" }}
{{- end }}
{{- if .Values.monitoring.serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: stowage-operate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
    {{- with .Values.monitoring.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "stowage.labels" . | nindent 6 }}
  endpoints:
  - port: http
    authorization:
      credentials: {name: {{ include "stowage.secret" . }}, key: client}
{{- end }}
{{- if .Values.monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: stowage-operate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
    {{- with .Values.monitoring.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
