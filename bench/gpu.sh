#!/usr/bin/env bash
# Checks the CUDA back end on this machine's card, and then times it. Run `make test` first.
# It needs compute-sanitizer, and Python with torch and torch_geometric.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
build/sameish_tests --gtest_filter='*Cuda' --gtest_brief=1
for tool in memcheck racecheck; do
  compute-sanitizer --tool $tool --error-exitcode 1 \
    build/sameish_tests --gtest_filter='*Cuda' --gtest_brief=1
done
python3 bench/study_devices.py

python3 bench/rgcn.py --device cuda --peer-epochs 10
build/sameish generate knowledge-graph --scale 1 -o "$scratch/graph" >/dev/null
python3 bench/rgcn.py --device cuda --peer-epochs 5 --generated "$scratch/graph" --gold C0 --peers pruned
