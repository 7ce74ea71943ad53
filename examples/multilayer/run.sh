# A made-up office of twelve: who talks and who writes to whom, and the tools that each uses.
sameish cluster contacts.csv --view tools.csv -o "$1/office" --force
sameish evaluate "$1/office" teams.csv
# Five layers, of which two are noise.
sameish generate multilayer --noise-layers 2 -o "$1/data" --force
sameish cluster "$1/data/edges.tsv" -o "$1/blocks" --force
sameish evaluate "$1/blocks" "$1/data/labels.tsv"
