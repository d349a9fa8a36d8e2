apiVersion: v2
name: leafward
description: A Kubernetes composition controller that reads Crossplane's YAML and deletes leaves first
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
