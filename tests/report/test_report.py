import shutil
from dataclasses import replace

import numpy as np
import pytest

from splitweight.analysis.pipeline import cluster_trees
from splitweight.report.results import write_results
from splitweight.report.wording import headline
from splitweight.trees.read import parse_trees

TAXON = "<img/src=x/onerror=alert(1)>$\\x$"
NAMES = ["</script><script>alert(1)</script>", "<b>bold</b>", '{{ 7 * 7 }} & "é" <!--']
ONE = f"((a:1,b:1):1,(c:1,d:1):1,('{TAXON}':1,o:1):2);\n"
TWO = f"((a:1,c:1):1,(b:1,d:1):1,('{TAXON}':1,o:1):2);\n"


@pytest.fixture(scope="module")
def result():
    with pytest.warns(UserWarning):
        trees = parse_trees(ONE * 30 + TWO * 20 + "NA\n")
    names = [f"locus{i}" for i in range(1, 52)]
    names[0], names[30], names[50] = NAMES
    return cluster_trees(replace(trees, given_names=tuple(names)))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a report, and fails the test on any request, message, error or dialog."""
    page, events = browser.new_page(viewport={"width": 1200, "height": 900}), []
    page.on(
        "request", lambda request: request.is_navigation_request() or events.append(request.url)
    )
    for kind in "console", "pageerror", "dialog":
        page.on(
            kind,
            lambda event: events.append(event.message if hasattr(event, "message") else event.text),
        )

    def open_report(folder):
        page.goto((folder / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert events == []


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_results(result, folder, outgroup="o")
    return folder


@pytest.fixture
def page(visit, folder):
    return visit(folder)


def screen_position(page, tree):
    page.locator("#map").scroll_into_view_if_needed()
    box, (x, y) = page.locator("#map").bounding_box(), page.evaluate(f"map.pixel({tree})")
    return box["x"] + x, box["y"] + y


def test_says_the_answer_and_draws_everything(page):
    assert (
        page.inner_text("h1")
        == "Of 51 trees, 50 fall into 2 clusters of 30 and 20; 1 was set aside."
    )
    painted = """canvases => canvases.map(canvas => canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height).data.some(value => value > 0))"""
    assert page.eval_on_selector_all("canvas", painted) == [True] * 4
    assert "divides" in page.inner_text("#evidence table")


def test_hovering_names_the_trees(page):
    page.mouse.move(*screen_position(page, 30))
    assert page.inner_text("#tip").startswith(f"{NAMES[1]}: cluster 2, firmness 100%\nlocus32")
    page.hover("#strip", position={"x": 80, "y": 10})
    assert page.inner_text("#tip").startswith(f"{NAMES[0]}: cluster 1")


def test_search_lists_matches(page):
    page.fill("#search", "LOCUS4")
    assert page.inner_text("#count") == "11 trees found"
    assert page.locator("#found li > :first-child").first.inner_text() == "locus4"
    page.fill("#search", "<")
    assert set(page.locator("#found li > :first-child").all_inner_texts()) == set(NAMES)


def test_dragging_a_box_lists_its_trees(page):
    x, y = screen_position(page, 30)
    page.mouse.move(x - 15, y - 15)
    page.mouse.down()
    page.mouse.move(x + 15, y + 15)
    page.mouse.up()
    assert page.inner_text("#count") == "20 trees in the box"
    page.click("#reset")
    assert page.locator("#found li").count() == 0


def test_differences_are_marked_on_rooted_trees(page):
    for svg in page.locator("svg.consensus").all():
        rows = {
            name.text_content(): float(name.get_attribute("y"))
            for name in svg.locator("[data-taxon]").all()
        }
        assert min(rows, key=rows.get) == "o"
        assert svg.locator("path[style]").count() == 2
    page.locator("svg.consensus").last.locator("path[style] ~ .target").first.hover(force=True)
    assert "Sets this cluster apart" in page.inner_text("#tip")
    assert set(page.locator(".lit").all_text_contents()) in ({"a", "c"}, {"b", "d"})


def test_lengths_can_be_drawn_to_scale(page):
    def tip_positions():
        return {name.get_attribute("x") for name in page.locator("[data-taxon]").all()}

    assert len(tip_positions()) == 1
    page.check("#to-scale")
    assert len(tip_positions()) > 1


def test_names_stay_text(page):
    assert page.locator("img, td b:text('bold')").count() == 0
    assert page.locator("script").count() == 2
    assert NAMES[2] in page.inner_text("#aside")
    assert TAXON in page.locator("[data-taxon]").all_text_contents()


def test_fits_a_phone(page):
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


@pytest.mark.parametrize("text", ["((a,b),(c,d));" * 2, "((a,b),c,(d,e));" * 40 + "(a,b,c,d);"])
def test_degenerate_trees_give_a_page(visit, tmp_path, text):
    write_results(cluster_trees(parse_trees(text)), tmp_path)
    page = visit(tmp_path)
    assert "The root is arbitrary" in page.inner_text("#consensus")
    assert "nan" not in page.inner_text("body").lower().split()


def test_clumps_within_one_cluster_are_explained_by_their_split(result, visit, tmp_path):
    write_results(cluster_trees(result.trees, k=1), tmp_path)
    assert visit(tmp_path).inner_text("#space b") in {"a, b", "c, d"}


def test_headline_of_many_clusters_gives_their_range(result):
    clusters = tuple(replace(result.clusters[0], members=np.arange(n)) for n in range(9, 2, -1))
    assert "were divided into 7 clusters of 3 to 9, but" in headline(
        replace(result, clusters=clusters)
    )
