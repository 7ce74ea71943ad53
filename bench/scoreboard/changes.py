"""Changes to tables that say nothing of which rows are the same, and so should cost nothing."""

import random
import string
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from .files import Row

Tables = list[list[Row]]
Change = Callable[[Tables, random.Random], Tables]

CROWD = 300


def columns_of(table: list[Row]) -> list[str]:
    return [column for column in table[0] if column != "id"]


def with_column(
    name: str, cell: Callable[[random.Random], str], tables: Tables, draw: random.Random
) -> Tables:
    """Its cells are drawn by chance."""
    return [[row | {name: cell(draw)} for row in table] for table in tables]


def day(draw: random.Random) -> str:
    return str(date(2015, 1, 1) + timedelta(draw.randrange(3650)))


def shelf(draw: random.Random) -> str:
    return f"shelf {draw.randrange(40)}"


def ticket(draw: random.Random) -> str:
    kind = draw.choice(["web order", "phone call", "letter", "import", "visit", "form"])
    return f"{kind} {draw.randrange(100_000)}"


def made_word(draw: random.Random, among: int) -> str:
    letters = random.Random(draw.randrange(among))
    return "".join(letters.choice("bdgklmnprstv") + letters.choice("aeiou") for _ in range(3))


def clerk(draw: random.Random) -> str:
    one = random.Random(draw.randrange(60))
    given = one.choice(["Mary", "John", "Anna", "Peter", "Susan", "David", "Karen", "Paul"])
    return f"{given} {made_word(one, 10**6).title()}"


def note(draw: random.Random) -> str:
    """A few words, of which some are common and most are rare."""
    words = (made_word(draw, int(300 ** draw.random()) + 1) for _ in range(draw.randint(2, 7)))
    return " ".join(words)


def column_twice(tables: Tables, _: random.Random) -> Tables:
    """Each table's column with the most values."""

    def doubled(table: list[Row]) -> list[Row]:
        column = max(columns_of(table), key=lambda name: len({row[name] for row in table}))
        return [row | {f"{column}_copy": row[column]} for row in table]

    return list(map(doubled, tables))


def crowd(tables: Tables, draw: random.Random) -> Tables:
    """A new row, with the shape of the others' cells, is typed many times with one slip each."""
    *others, last = tables
    small = "".join(draw.sample(string.ascii_lowercase, 26))
    cipher = str.maketrans(string.ascii_letters, small + small.upper())
    new = {column: draw.choice(last)[column].translate(cipher) for column in columns_of(last)}
    filled = [column for column in new if new[column]]

    def copy(number: int) -> Row:
        column = draw.choice(filled)
        text, at = new[column], draw.randrange(len(new[column]))
        slip = text[:at] + draw.choice(["", draw.choice(text), text[at] * 2]) + text[at + 1 :]
        return {"id": f"crowd{number}"} | new | {column: slip}

    grown = last + list(map(copy, range(CROWD)))
    return [*others, draw.sample(grown, len(grown))]


def headings(tables: Tables, _: random.Random) -> Tables:
    """The last table has its columns in reverse, and "First Name" for "first_name"."""
    *others, last = tables
    names = {column: column.replace("_", " ").title() for column in reversed(columns_of(last))}
    return [*others, [{"id": row["id"]} | {names[c]: row[c] for c in names} for row in last]]


def upper_case(tables: Tables, _: random.Random) -> Tables:
    """Of the last table."""
    *others, last = tables
    columns = columns_of(last)
    return [*others, [row | {column: row[column].upper() for column in columns} for row in last]]


def constant_column(tables: Tables, _: random.Random) -> Tables:
    return [[row | {"remark": "from the old system"} for row in table] for table in tables]


CHANGES: dict[str, Change] = {
    "change-dates": partial(with_column, "entered", day),
    "change-shelf": partial(with_column, "shelf", shelf),
    "change-ticket": partial(with_column, "origin", ticket),
    "change-clerk": partial(with_column, "entered by", clerk),
    "change-note": partial(with_column, "note", note),
    "change-twice": column_twice,
    "change-crowd": crowd,
    "change-headings": headings,
    "change-case": upper_case,
    "change-constant": constant_column,
}
