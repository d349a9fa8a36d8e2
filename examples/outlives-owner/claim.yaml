apiVersion: lab.example/v1
kind: Experiment
metadata:
  name: trial
  namespace: default
spec:
  seed: "42"
