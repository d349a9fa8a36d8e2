#!/bin/sh
# Usage: backup.sh NAME FILE [kubectl flags]
# Waits until the Notebook is deleted, saves its data to FILE, and only then lets the delete go on.
set -eu
name=$1 file=$2
shift 2
claim=notebooks.backup.example.org/$name
finalizer=example.org/backup

kubectl "$@" wait "$claim" --for=jsonpath='{.metadata.deletionTimestamp}' --timeout=-1s
kubectl "$@" get "configmap/$name" -o jsonpath='{.data.text}' > "$file"

# The test makes the patch fail, instead of removing another's finalizer, if the list has changed.
index=$(kubectl "$@" get "$claim" -o go-template="{{range \$i, \$f := .metadata.finalizers}}{{if eq \$f \"$finalizer\"}}{{\$i}}{{end}}{{end}}")
path=/metadata/finalizers/$index
kubectl "$@" patch "$claim" --type=json \
  -p "[{\"op\":\"test\",\"path\":\"$path\",\"value\":\"$finalizer\"},{\"op\":\"remove\",\"path\":\"$path\"}]"
