apiVersion: v2
name: stowage
description: Keeps a cluster consolidated, round by round
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
annotations:
  artifacthub.io/license: Apache-2.0
