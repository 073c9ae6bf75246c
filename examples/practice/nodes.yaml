# Six nodes of 4 cores in two zones. They are API objects only: no machine stands behind them.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: node-1
    labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a, disk: ssd}
  status: &ready
    capacity: {cpu: "4", memory: 16Gi, pods: "110"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: node-2
    labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: b}
  status: *ready
- apiVersion: v1
  kind: Node
  metadata:
    name: node-3
    labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: a}
  status: *ready
- apiVersion: v1
  kind: Node
  metadata:
    name: node-4
    labels: {kubernetes.io/hostname: node-4, topology.kubernetes.io/zone: b}
  status: *ready
- apiVersion: v1
  kind: Node
  metadata:
    name: node-5
    labels: {kubernetes.io/hostname: node-5, topology.kubernetes.io/zone: a}
  status: *ready
- apiVersion: v1
  kind: Node
  metadata:
    name: node-6
    labels: {kubernetes.io/hostname: node-6, topology.kubernetes.io/zone: b}
  status: *ready
