"""Fits all the weights that the matcher starts from, and writes their data files under src/.

Each fit prints every set's score, also under a fit that left the set's family out. Build with
`make test` before, and again after. terms and places need sameish[encoder].

  fit.py                  all four, in about twenty CPU minutes
  fit.py records parts    only those
"""

import argparse

from fitting import parts, places, records, terms
from scoreboard.files import skip_without_data

FITS = {"terms": terms.fit, "places": places.fit, "records": records.fit, "parts": parts.fit}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="FIT", help=", ".join(FITS))
    names = parser.parse_args().names or list(FITS)
    if unknown := set(names) - FITS.keys():
        parser.error(f"there is no fit called {min(unknown)}")
    skip_without_data()
    for name in names:
        print(f"\n## {name}\n", flush=True)
        FITS[name]()


if __name__ == "__main__":
    main()
