#!/usr/bin/env bash
# Runs each example's run.sh in its own folder. The results go to build/demo/.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
export PATH="$root/build:$PATH"

for script in "$root"/examples/*/run.sh; do
  folder=$(dirname "$script")
  name=$(basename "$folder")
  printf '\n== examples/%s ==\n' "$name"
  (cd "$folder" && PS4='$ ' bash -e -x run.sh "../../build/demo/$name")
done
