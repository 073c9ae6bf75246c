{{/* A cluster has one loop, so names do not follow the release: a second release is refused. */}}
{{- define "stowage.labels" -}}
app.kubernetes.io/name: stowage-operate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "stowage.secret" -}}
{{ .Values.existingSecret | default "stowage-operate" | quote }}
{{- end }}

{{/* The template of the Deployment's pods, of the CronJob's, or of the hook's that retires the loop. */}}
{{- define "stowage.pod" -}}
{{- $once := ne .Values.schedule "" -}}
{{- $retires := hasKey . "retires" -}}
metadata:
  labels:
    {{- if $retires }}
    app.kubernetes.io/name: stowage-retire
    {{- else }}
    {{- include "stowage.labels" . | nindent 4 }}
    {{- end }}
  annotations:
    # The config is read once, at the start.
    stowage/config: {{ toJson .Values.config | sha256sum | quote }}
    {{- with .Values.podAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  serviceAccountName: stowage-operate
  restartPolicy: {{ ternary "Never" "Always" $once }}
  # Time to remove gates and cordons, and to give back nodes, after SIGTERM.
  terminationGracePeriodSeconds: 180
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
  imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
  nodeSelector: {{ toJson .Values.nodeSelector }}
  tolerations: {{ toJson .Values.tolerations }}
  priorityClassName: {{ .Values.priorityClassName | quote }}
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels: {app.kubernetes.io/name: stowage-operate}
  containers:
  - name: stowage
    image: {{ printf "%s:%v" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
    imagePullPolicy: {{ .Values.image.pullPolicy | quote }}
    args:
    - operate
    - --namespace={{ .Release.Namespace }}
    - {{ printf "--cluster=%s" .Values.clusterName | quote }}
    - --profile={{ .Values.profile }}
    - --threads={{ .Values.threads }}
    - --db=/data/stowage.db
    {{- if $retires }}
    - --retire
    {{- else if eq .Values.mode "apply" }}
    - --yes
    {{- else if eq .Values.mode "approve" }}
    - --await-approval
    {{- end }}
    {{- if and $once (not $retires) }}
    - --once
    {{- else if not $once }}
    - --listen=0.0.0.0:7070
    - --tokens=/tokens/tokens
    {{- end }}
    {{- if .Values.config }}
    - --config=/inputs/config.json
    {{- end }}
    {{- if .Values.catalog }}
    - --catalog=/inputs/catalog
    {{- end }}
    {{- if .Values.prices }}
    - --prices=/inputs/prices
    {{- end }}
    {{- if and (ne .Values.provider "none") (ne .Values.mode "advise") }}
    - --provider={{ .Values.provider }}
    {{- end }}
    {{- range .Values.windows }}
    - {{ printf "--window=%s" . | quote }}
    {{- end }}
    - {{ printf "--time-zone=%s" .Values.timeZone | quote }}
    {{- with .Values.prometheusUrl }}
    - {{ printf "--prometheus=%s" . | quote }}
    {{- end }}
    {{- range .Values.extraArgs }}
    - {{ . | quote }}
    {{- end }}
    env:
    # By the first two it knows its own pod, which it never moves. The webhook listens at the third.
    - name: POD_NAME
      valueFrom: {fieldRef: {fieldPath: metadata.name}}
    - name: POD_NAMESPACE
      valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
    - name: POD_IP
      valueFrom: {fieldRef: {fieldPath: status.podIP}}
    {{- range .Values.extraEnv }}
    - {{ toJson . }}
    {{- end }}
    {{- if not $once }}
    ports:
    - {name: http, containerPort: 7070}
    readinessProbe:
      httpGet: {path: /healthz, port: http}
      timeoutSeconds: 5
    livenessProbe:
      httpGet: {path: /healthz, port: http}
      timeoutSeconds: 10
      failureThreshold: 12
    {{- end }}
    resources: {{ toJson .Values.resources }}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {drop: [ALL]}
    volumeMounts:
    - {name: inputs, mountPath: /inputs, readOnly: true}
    - {name: data, mountPath: /data}
    - {name: scratch, mountPath: /tmp}
    {{- if not $once }}
    - {name: tokens, mountPath: /tokens, readOnly: true}
    {{- end }}
    {{- range .Values.extraVolumeMounts }}
    - {{ toJson . }}
    {{- end }}
  volumes:
  - name: inputs
    configMap: {name: stowage-inputs}
  - name: data
    {{- if .Values.existingClaim }}
    persistentVolumeClaim: {claimName: {{ .Values.existingClaim | quote }}}
    {{- else }}
    emptyDir: {}
    {{- end }}
  - name: scratch
    emptyDir: {}
  {{- if not $once }}
  - name: tokens
    secret: {secretName: {{ include "stowage.secret" . }}}
  {{- end }}
  {{- range .Values.extraVolumes }}
  - {{ toJson . }}
  {{- end }}
{{- end }}
