apiVersion: messaging.example.org/v1
kind: Queue
metadata:
  name: orders
