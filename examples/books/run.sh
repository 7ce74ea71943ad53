# Two tables with columns of their own, and no known link.
sameish match shop.csv library.csv -o "$1" --force
cat "$1/matches.csv"
