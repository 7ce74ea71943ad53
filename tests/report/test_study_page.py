from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

import sameish


@pytest.fixture(scope="module")
def study(pgx):
    links = [pgx / "known.ttl", pgx / "hidden.ttl"]
    options = {"classes": ":Relationship", "gold": "C0,C1", "min_size": 10, "epochs": 8}
    return lambda **more: sameish.study(pgx / "graph.ttl", links=links, **options, **more)


def test_tables_and_figures_hold_the_results(open_report, assert_all_drawn, study, tmp_path):
    result = study(output=tmp_path / "out")
    page = open_report(tmp_path / "out")
    assert_all_drawn(page)

    ward = page.locator(".card", has_text="10 or more nodes").locator("tbody tr").first
    shown = [float(text.split()[0]) for text in ward.locator("td.number").all_inner_texts()]
    means = [result.means.loc[(10, "C0", graph, "ward")] for graph in ("G0", "G5")]
    assert shown == pytest.approx([*means[0], *means[1]], abs=0.0051)

    for gold in page.data["report"]["sizes"]:
        nodes = sum(size * count for size, count in zip(gold["sizes"], gold["counts"], strict=True))
        assert nodes == result.summary["counts"]["targets"]

    distances = page.locator("#distances")
    distances.get_by_label("Gold clustering").select_option("C1")
    distances.locator("summary").last.click()
    expected = result.distances.query("graph == 'G5' and gold == 'C1'")
    expect(distances.locator("tbody tr")).to_have_count(len(expected))
    medians = distances.locator("td:nth-child(6)").all_inner_texts()
    assert list(map(float, medians)) == pytest.approx(list(expected["median"]), abs=0.0051)

    page.locator("#models").get_by_label("Graph").select_option("G0")
    expect(page.locator("#models canvas")).to_have_count(2)


def test_the_page_is_the_same_wherever_the_folds_ran(study, tmp_path):
    study(output=tmp_path / "here", threads=1)
    with ThreadPoolExecutor(2) as threads:
        study(output=tmp_path / "there", executor=threads)
    pages = [(tmp_path / name / "report.html").read_bytes() for name in ("here", "there")]
    assert pages[0] == pages[1]
