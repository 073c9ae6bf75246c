# `kubectl apply -k deploy` makes the namespace and the two service accounts, and starts nothing.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.yaml
- rbac-snapshot.yaml
- rbac-apply.yaml
