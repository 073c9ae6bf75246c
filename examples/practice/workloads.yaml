# A small shop. No image is pulled, and no container runs.
#
# A Deployment would make its own ReplicaSet, with a hash that the pods of pods.yaml cannot know. So each is given
# one here, which it adopts, as their templates are equal.
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-5d9c7
    labels: &web-labels {app: web, pod-template-hash: 5d9c7}
  spec:
    replicas: 4
    selector: {matchLabels: *web-labels}
    template:
      metadata: {labels: *web-labels}
      spec: &web
        containers: [{name: main, image: web, resources: {requests: {cpu: 500m, memory: 1Gi}}}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 4
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: *web}
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec: {selector: {app: web}, ports: [{port: 80}]}

- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: api-7f6b8
    labels: &api-labels {app: api, pod-template-hash: 7f6b8}
  spec:
    replicas: 4
    selector: {matchLabels: *api-labels}
    template:
      metadata: {labels: *api-labels}
      spec: &api
        containers: [{name: main, image: api, resources: {requests: {cpu: "1", memory: 2Gi}}}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api}
  spec:
    replicas: 4
    selector: {matchLabels: {app: api}}
    template: {metadata: {labels: {app: api}}, spec: *api}
- apiVersion: v1
  kind: Service
  metadata: {name: api}
  spec: {selector: {app: api}, ports: [{port: 80}]}

- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: mailer-6c4d5
    labels: &mailer-labels {app: mailer, pod-template-hash: 6c4d5}
  spec:
    replicas: 1
    selector: {matchLabels: *mailer-labels}
    template:
      metadata: {labels: *mailer-labels}
      spec: &mailer
        containers: [{name: main, image: mailer, resources: {requests: {cpu: 250m, memory: 512Mi}}}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: mailer}
  spec:
    replicas: 1
    selector: {matchLabels: {app: mailer}}
    template: {metadata: {labels: {app: mailer}}, spec: *mailer}
- apiVersion: v1
  kind: Service
  metadata: {name: mailer}
  spec: {selector: {app: mailer}, ports: [{port: 80}]}

- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: api}
  spec:
    maxUnavailable: 1
    selector: {matchLabels: {app: api}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    replicas: 1
    serviceName: db
    selector: {matchLabels: {app: db}}
    template:
      metadata: {labels: {app: db}}
      spec:
        nodeSelector: {disk: ssd}
        containers: [{name: main, image: db, resources: {requests: {cpu: "2", memory: 8Gi}}}]
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: logs}
  spec:
    selector: {matchLabels: {app: logs}}
    template:
      metadata: {labels: {app: logs}}
      spec:
        containers: [{name: main, image: logs, resources: {requests: {cpu: 100m, memory: 128Mi}}}]
