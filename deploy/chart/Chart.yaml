apiVersion: v2
name: stowage
description: Keeps a cluster consolidated, round by round
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
