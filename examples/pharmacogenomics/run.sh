# A fifth of the relationships have no known link. Find theirs, and score them against hidden.ttl.
sameish match graph.ttl --links known.ttl --class :Relationship -o "$1" --force
sameish evaluate "$1" hidden.ttl
