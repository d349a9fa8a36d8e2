apiVersion: backup.example.org/v1
kind: Notebook
metadata:
  name: recipes
  # Leafward deletes nothing beneath this claim until the finalizer is gone.
  finalizers: [example.org/backup]
spec:
  text: two eggs
