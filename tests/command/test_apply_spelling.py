"""New rows give one result, however they write their dates and amounts."""

import datetime

import pytest
from apply_support import rows_in, write

FORMS = {
    "iso": lambda day: day.isoformat(),
    "day first": lambda day: f"{day:%d/%m/%Y}",
    "month first": lambda day: f"{day.month}/{day.day}/{day.year}",
    "short years": lambda day: f"{day:%m-%d-%y}",
    "serial": lambda day: str((day - datetime.date(1899, 12, 30)).days),
}


def born_as(form, rows):
    def respelled(cell):
        try:
            return FORMS[form](datetime.date.fromisoformat(cell))
        except ValueError:
            return ""

    return [row | {"born": respelled(row["born"])} for row in rows]


@pytest.fixture
def fit(command, tmp_path):
    def run(rows, *words):
        old, model = write(tmp_path / "old.csv", rows), tmp_path / "old.model"
        command("match", old, *words, "--save-model", model, "-o", tmp_path / "fit")
        return model

    return run


@pytest.fixture
def added(summary_of, tmp_path):
    """The summary of adding rows to a model, which stays as it is, and some of the tables."""

    def run(model, rows):
        out = tmp_path / "added"
        summary = summary_of(
            "apply", model, write(tmp_path / "day.csv", rows), "-o", out, "--force"
        )
        return summary, [rows_in(out / name) for name in ("matches.csv", "records.csv")]

    return run


@pytest.mark.parametrize("fitted", ["iso", "day first", "month first"])
def test_a_batch_settles_its_own_dates(register, fit, added, fitted):
    rows = [row for row in register[1] if "1925" < row["born"] < "2015"]
    model = fit(born_as(fitted, rows[:1000]))
    batch = rows[980:1300]
    clean, tables = added(model, born_as(fitted, batch))
    assert len(tables[0]) > 20
    for form in FORMS.keys() - {"iso", fitted}:
        summary, own = added(model, born_as(form, batch))
        assert own == tables, form
        assert summary["counts"] == clean["counts"]
        assert summary["warnings"] == clean["warnings"]


@pytest.mark.parametrize(
    ("fitted", "saved", "warns"),
    [("iso", "1980-04-03", True), ("day first", "03/04/1980", False)],
)
def test_dates_that_cannot_tell_are_read_as_the_models(register, fit, added, fitted, saved, warns):
    rows = born_as(fitted, register[1])
    summary, (_, records) = added(fit(rows[:500]), [rows[500] | {"born": "03/04/1980"}])
    assert records[0]["born"] == saved
    assert any("are read day first" in text for text in summary["warnings"]) == warns


def test_a_batch_settles_its_own_decimal_mark(register, fit, added):
    def priced(rows, point, thousands):
        return [
            row | {"price": f"{len(row['street']) + 1}{thousands}{len(row['town']):03}{point}50"}
            for row in rows
        ]

    rows = register[1]
    model = fit(priced(rows[:1000], ".", ","))
    _, tables = added(model, priced(rows[1000:1300], ".", ","))
    assert added(model, priced(rows[1000:1300], ",", "."))[1] == tables


def test_a_table_that_is_saved_beside_triples_settles_its_dates_too(register, fit, added, tmp_path):
    rows = born_as("day first", register[1][:300])
    notes = tmp_path / "notes.nt"
    notes.write_text('<urn:x:a> <urn:x:note> "unrelated" .\n')
    model = fit(rows, "--with", notes)
    batch = register[1][300:400]
    _, tables = added(model, born_as("day first", batch))
    assert tables[0]
    assert added(model, born_as("month first", batch))[1] == tables
