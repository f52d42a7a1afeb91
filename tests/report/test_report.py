import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from splitweight import simulate_gene_trees, to_newick
from splitweight.analysis.pipeline import cluster_trees
from splitweight.report.results import write_results
from splitweight.report.wording import close_calls, headline
from splitweight.simulate.species_trees import random_species_tree
from splitweight.trees.read import parse_trees
from splitweight.trees.treeset import concatenate

TAXON = "<img/src=x/onerror=alert(1)>$\\x$"
NAMES = ["</script><script>alert(1)</script>", "<b>bold</b>", '{{ 7 * 7 }} & "é" <!--']
ONE = f"((a:1,b:1):1,(c:1,d:1):1,('{TAXON}':1,o:1):2);\n"
TWO = f"((a:1,c:1):1,(b:1,d:1):1,('{TAXON}':1,o:1):2);\n"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def result():
    with pytest.warns(UserWarning):
        trees = parse_trees(ONE * 30 + TWO * 20 + "NA\n")
    names = [f"locus{i}" for i in range(1, 52)]
    names[0], names[30], names[50] = NAMES
    loci = {
        "chrom": ["<i>1</i>"] * 30 + ["X"] * 21,
        "start": range(0, 51_000, 1000),
        "<u>rate": [-0.5] * 30 + [2] * 21,
    }
    return cluster_trees(replace(trees, given_names=tuple(names)), loci=loci)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, request):
    """Opens a report, and fails the test on any request, message, error or dialog."""
    device = PHONE if "phone" in request.node.name else {"viewport": {"width": 1200, "height": 900}}
    page, events = browser.new_page(**device, permissions=["clipboard-read", "clipboard-write"]), []
    page.set_default_timeout(20_000)
    page.on(
        "request",
        lambda request: (
            request.is_navigation_request()
            or request.url.startswith("blob:")
            or events.append(request.url)
        ),
    )
    for kind in "console", "pageerror", "dialog":
        page.on(
            kind,
            lambda event: events.append(event.message if hasattr(event, "message") else event.text),
        )

    def open_report(folder):
        page.goto((folder / "report.html").as_uri())
        page.wait_for_selector("body.drawn")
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


def dot_of(page, cluster):
    """The middle of a cluster's one dot, on the screen."""
    page.locator("#map").scroll_into_view_if_needed()
    box = (
        page.locator("#map .scatterlayer .trace").nth(cluster - 1).locator(".point").bounding_box()
    )
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, x, y, reach=12):
    page.mouse.move(x - reach, y - 12)
    page.mouse.down()
    page.mouse.move(x + reach, y + 12, steps=4)
    page.mouse.up()


def test_says_the_answer_and_draws_everything(page):
    assert "50 fall into 2 clusters of 30 and 20; 1 was set aside." in page.inner_text("header")
    assert "Cluster 2 is commoner on chromosome X: 100% of loci" in page.inner_text("#findings")
    painted = """canvases => canvases.map(canvas => canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height).data.some(value => value < 200))"""
    assert page.eval_on_selector_all("canvas", painted) == [True] * 2
    assert page.locator("#genome .bars .point").count() > 50
    assert "divides" in page.inner_text("#evidence table")
    assert "Liu and Yu 2011" in page.inner_text("#methods-text")


def test_a_dot_a_match_and_a_row_set_aside_each_draw_their_tree(page):
    page.mouse.move(*dot_of(page, 2))
    expect(page.locator("#map .hovertext")).to_contain_text(f"{NAMES[1]}: cluster 2, firmness 100%")
    page.mouse.click(*dot_of(page, 2))
    expect(page.locator("#locus-title")).to_contain_text(NAMES[1])
    assert "cluster 2" in page.inner_text("#locus-sides")
    assert page.locator("#locus-tree .link").count() == 6
    assert page.locator("#locus-tree .differs").count() == 0
    page.click("#locus form button")
    page.fill("#search", "locus7")
    page.click("#found button")
    expect(page.locator("#locus-title")).to_contain_text("locus7: cluster 1")
    page.keyboard.press("Escape")
    page.click("#aside .link")
    assert page.inner_text("#locus-sides") == "This locus has no tree."


def test_search_and_box_select_together_and_the_selection_can_be_taken_away(page):
    drag(page, *dot_of(page, 2))
    expect(page.locator("#count")).to_have_text("20 trees in the box")
    page.fill("#search", "LOCUS4")
    assert page.inner_text("#count") == "10 trees found in the box"
    opacities = page.evaluate("document.getElementById('map').data.map(t => t.marker.opacity)")
    assert opacities[:3] == [0.1, 0.1, 0.75]
    page.click("#zoom")
    page.click("#reset")
    assert page.locator("#found li").count() == 10
    page.click("#copy")
    assert page.evaluate("navigator.clipboard.readText()").split() == [
        f"locus4{i}" for i in range(10)
    ]
    with page.expect_download() as download:
        page.click("#download")
    _, first, *rest = download.value.path().read_text().splitlines()
    assert first.startswith("locus40\t2\t") and first.endswith("\tX\t39000\t2") and len(rest) == 9
    page.click("#clear")
    assert page.locator("#found li").count() == 0


def test_a_stretch_of_a_chromosome_is_selected(page):
    page.select_option("#chromosome", label="X")
    page.locator("#genome").scroll_into_view_if_needed()
    box = page.locator("#genome .nsewdrag").first.bounding_box()
    drag(page, box["x"] + box["width"] / 2, box["y"] + 20, box["width"] * 2.5 / 21)
    expect(page.locator("#count")).to_have_text("5 trees in the stretch")


def test_back_reload_and_resize_leave_nothing_stale(page):
    page.fill("#search", "locus4")
    page.click("nav a[href='#space']")
    page.select_option("#colour", label="chrom")
    assert page.locator("#map .legendtext").all_text_contents()[:2] == ["<i>1</i>", "X"]
    page.click("#found button")
    page.go_back()
    expect(page.locator("#locus")).to_be_hidden()
    page.reload()
    expect(page.locator("#count")).to_have_text("11 trees found")
    page.go_back()
    expect(page.locator("#colour")).to_have_value("0")
    page.set_viewport_size({"width": 850, "height": 900})
    expect(page.locator("#comparison")).to_have_attribute("width", "802")
    assert page.locator("#genome svg").first.bounding_box()["width"] == 802


def test_the_map_works_by_keyboard(page):
    page.focus("#map")
    seen = set()
    for key in "Right", "Right", "Left":
        page.keyboard.press(f"Arrow{key}")
        seen.add(re.search(r"cluster \d", page.inner_text("#cursor"))[0])
    assert seen == {"cluster 1", "cluster 2"}
    page.keyboard.press("Enter")
    expect(page.locator("#locus")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press(" ")
    expect(page.locator("#count")).to_contain_text("0 trees in the box")


def test_a_phone_shows_every_column_and_takes_a_tap(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.eval_on_selector_all("td", RIGHTMOST) <= 390
    page.touchscreen.tap(*dot_of(page, 2))
    expect(page.locator("#locus-title")).to_contain_text("cluster 2")


RIGHTMOST = "all => Math.max(...all.map(each => each.getBoundingClientRect().right))"


def test_on_paper_nothing_is_cut_off(page):
    page.set_viewport_size({"width": 688, "height": 900})  # A4 within its margins
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.eval_on_selector_all("td, .tree, canvas, .main-svg", RIGHTMOST) <= 688
    styles = page.eval_on_selector_all(
        "figure", "all => all.map(f => getComputedStyle(f).breakInside)"
    )
    assert set(styles) == {"avoid"} and page.pdf(prefer_css_page_size=True).startswith(b"%PDF")


def test_differences_are_marked_and_a_click_highlights_a_clade_in_both_trees(page):
    assert page.locator("#comparison .differs").count() == 4
    page.locator("#comparison g:has(.differs)").first.press("Enter")
    lit = page.locator("#comparison .lit text").all_text_contents()
    assert sorted(lit) in (list("aabb"), list("ccdd"))
    assert "In 100% of the trees" in page.inner_text("#consensus output")
    before = page.inner_html("#comparison")
    page.check("#to-scale")
    assert page.inner_html("#comparison") != before


@pytest.mark.parametrize("figure", ["map", "genome", "comparison", "history", "cloud-1"])
def test_a_figure_is_saved(page, figure):
    with page.expect_download() as download:
        page.click(f"[data-save='{figure}']")
    assert download.value.path().read_bytes().startswith((b"<svg", b"\x89PNG"))


def test_names_stay_text(page):
    page.select_option("#colour", label="<u>rate")
    page.fill("#search", "<")
    assert set(page.locator("#found button > :first-child").all_inner_texts()) == set(NAMES)
    assert page.locator("img, u, i, td b:text('bold')").count() == 0
    assert NAMES[2] in page.inner_text("#aside")
    assert TAXON in page.locator("#comparison text").all_text_contents()


def test_a_large_tree_is_folded_to_what_differs_and_its_pdf_has_pages(visit, tmp_path):
    rng = np.random.default_rng(0)
    clade = to_newick(random_species_tree(120, rng))[0].rstrip(";")
    species = [f"((({clade}:3,{x}:1):3,{y}:1):3,(c:1,d:1):3);" for x, y in ("ab", "ba")]
    trees = concatenate([simulate_gene_trees(each, 150, seed=rng) for each in species])
    write_results(cluster_trees(trees, k=1), tmp_path, outgroup="d")
    page = visit(tmp_path)
    assert page.locator("#comparison text", has_text="1 and 119 more").count() == 2
    assert page.locator("#history .arrow").count() == 1
    page.evaluate("history.replaceState({...history.state, stretch: [0, 999]}, '')")
    page.reload()
    page.click("#more")
    assert page.locator("#found li").count() == 300
    heights = re.findall(
        rb"/MediaBox \[ 0 0 \S+ (\S+)", (tmp_path / "figures/consensus.pdf").read_bytes()
    )
    assert len(heights) == 2 and max(map(float, heights)) <= 11 * 72


def test_individuals_are_coloured_by_species(visit, tmp_path):
    trees = simulate_gene_trees("((a:9,b:9):9,(c:9,d:9):9);", 30, individuals=8, seed=1)
    write_results(cluster_trees(trees, species={tip: tip[0] for tip in trees.taxa}), tmp_path)
    page = visit(tmp_path)
    page.click("#clusters .link")
    assert page.locator("#locus-tree text", has_text="\N{MULTIPLICATION SIGN}8").count() == 4
    page.uncheck("#locus-folded")
    tips = page.locator("#locus-tree text", has_text="_").all()
    assert len({(tip.text_content()[0], tip.get_attribute("fill")) for tip in tips}) == 4
    assert len({tip.get_attribute("fill") for tip in tips}) == 4


def test_a_close_call_is_flagged(result):
    test = replace(result.evidence.tests[0], purity=0.77)
    near = replace(result, evidence=replace(result.evidence, tests=(test,)))
    assert (close_calls(result), close_calls(near)) == (
        [],
        ["Clusters 1 and 2 are only just apart."],
    )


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
