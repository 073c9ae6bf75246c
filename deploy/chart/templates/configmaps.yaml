apiVersion: v1
kind: ConfigMap
metadata:
  name: stowage-inputs
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
data:
  config.json: {{ toJson .Values.config | toJson }}
  catalog: {{ toJson .Values.catalog }}
  prices: {{ toJson .Values.prices }}
---
# The leader writes its memory here. It is made beforehand, so that the account need not create ConfigMaps.
apiVersion: v1
kind: ConfigMap
metadata:
  name: stowage-operate
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "stowage.labels" . | nindent 4 }}
