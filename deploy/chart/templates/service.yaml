{{- if not .Values.schedule }}
apiVersion: v1
kind: Service
metadata:
  name: stowage-operate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "stowage.labels" . | nindent 4 }}
    {{- if ne .Values.mode "advise" }}
    stowage/leader: "true"
    {{- end }}
  ports:
  - {name: http, port: 7070, targetPort: http}
{{- if not .Values.existingSecret }}
{{- $earlier := (lookup "v1" "Secret" .Release.Namespace "stowage-operate").data | default dict }}
{{- $operator := $earlier.operator | default (randAlphaNum 48 | b64enc) | b64dec }}
{{- $client := $earlier.client | default (randAlphaNum 48 | b64enc) | b64dec }}
---
apiVersion: v1
kind: Secret
metadata:
  name: stowage-operate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
data:
  operator: {{ b64enc $operator }}
  client: {{ b64enc $client }}
  tokens: {{ printf "%s operator\n%s client\n" $operator $client | b64enc }}
{{- end }}
{{- end }}
