# docs/helm.md describes these, and docs/operate.md the options that they become.

# advise, approve or apply. Each gets only the rights that it needs.
mode: advise

# Build it from deploy/Dockerfile, and push it to a registry of your own.
image:
  repository: stowage
  tag: ""  # The default is the chart's appVersion.
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The default is 1 to advise, and otherwise 2, of which one leads.
replicas: null

# With a schedule such as "0 * * * *", a CronJob does one round at each of those times, and there is no Deployment.
# It learns the daily peak only from the hours at which it runs, so run it hourly and give `windows`.
schedule: ""

clusterName: default
profile: production
config: {}

# The text of a catalog or of a price list, as from --set-file catalog=catalog.csv.
catalog: ""
prices: ""

# none, karpenter, cluster-api or command. With none, emptied nodes are only cordoned.
provider: none

windows: []  # Such as ["Mon-Fri 22:00-06:00", "Sat,Sun"].
timeZone: UTC
prometheusUrl: ""

extraArgs: []  # Such as [--min-saving=5%, --moves-per-day=200].
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# A PersistentVolumeClaim for the history. It needs replicas: 1.
existingClaim: ""

# A Secret with the keys tokens and client, in place of the one that the chart makes.
existingSecret: ""

# For the Prometheus Operator.
monitoring:
  serviceMonitor: false
  rules: false
  labels: {}

resources:
  requests: {cpu: 200m, memory: 512Mi}
threads: 2
nodeSelector: {}
tolerations: []
priorityClassName: ""
podAnnotations: {}
serviceAccountAnnotations: {}
