"""The page in a real Chromium, served by the command itself."""

import base64
import csv
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import httpx
import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

import chartdata
from chartdata.cells import Table
from chartdata.chart import Chart, Issue
from chartdata.evidence import Box
from chartdata.geometry.reading import read

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
HOSTILE = "<img src=x onerror=document.title=1>"
HAND_OVER = """([way, name, bytes]) => {
    const carried = new DataTransfer();
    carried.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
    const Kind = way === "drop" ? DragEvent : ClipboardEvent;
    document.body.dispatchEvent(new Kind(way, { dataTransfer: carried, clipboardData: carried, bubbles: true }));
}"""
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def review(browser, corrections):
    @contextmanager
    def review(*inputs):
        command = [sys.executable, "-m", "chartdata", "review", *inputs, "--port=0", "--no-browser", "--route=geometry"]
        with (
            psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server,
            browser.new_context(viewport={"width": 1400, "height": 900}) as context,
        ):
            try:
                address = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
                page, faults = context.new_page(), []
                page.on("pageerror", faults.append)
                page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
                page.goto(address)
                yield page
                assert {own.laddr.ip for own in server.net_connections()} == {"127.0.0.1"}
                assert not faults
            finally:
                server.kill()  # nothing may depend on a tidy stop

    return review


@pytest.fixture(scope="module")
def results(extractor, examples, tmp_path_factory):
    """A sound chart, one in doubt with hostile names, one with no scale, and a file that failed."""
    bars, points = extractor.extract_many([examples / "bars.png", examples / "scatter.png"])
    bare = read(replace(points.evidence, texts=[])).in_place_of(points)
    doubt = Issue("labels_unsure", f"Look at {HOSTILE}.", Box(60, 280, 120, 330))
    marks = bars.series[0].marks
    series = [replace(bars.series[0], name=name, marks=own) for name, own in ((HOSTILE, marks[:3]), ("B", marks[3:]))]
    sound = replace(points, id="sound", source=replace(points.source, page=1, box=Box(0, 0, 9, 9)))
    charts = [
        sound,
        replace(bars, id=HOSTILE, status="check", issues=[doubt], series=series),
        bare,
        Chart("bad", status="failed"),
    ]
    chartdata.save(charts, path := tmp_path_factory.mktemp("results") / "results.jsonl")
    return path


def values(page):
    page.wait_for_selector("body:not([data-busy])")
    return [
        float(says) for says in page.locator("[data-cell=value]").evaluate_all("cells => cells.map(cell => cell.value)")
    ]


def saved(page, deed):
    with page.expect_response(re.compile("/(edits|undo|redo)")):
        deed()
    return values(page)


def enter(page, label, says):
    page.get_by_label(label, exact=True).fill(says)
    return saved(page, lambda: page.keyboard.press("Enter"))


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def violations(page):
    return [(found["id"], found["nodes"][0]["html"]) for found in Axe().run(page).response["violations"]]


def test_upload_correct_a_tick_restart_and_export(review, examples):
    with review() as page:
        assert not violations(page)
        page.locator("#files").set_input_files(examples / "bars.png")
        expect(page.locator("#rows tr")).to_have_count(5)
        doubled = pytest.approx([2 * value for value in values(page)], abs=0.4)
        assert enter(page, "Vertical axis, tick 6", "100") == doubled
        expect(page.get_by_role("list", name="What to look at")).to_contain_text("do not fit one scale")
        assert enter(page, "Vertical axis, tick 1", "0") == doubled
        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_role("status")).to_contain_text("Approved bars")
    with review() as page:
        expect(page.locator("main .pill")).to_have_text("approved")
        assert values(page) == doubled
        page.get_by_role("button", name="Export…").click()
        with page.expect_download() as download:
            page.get_by_role("button", name=re.compile("^CSV")).click()
        with download.value.path().open() as file:
            assert [float(row["value"]) for row in csv.DictReader(file)] == doubled
        for name, way in (("scatter", "drop"), ("bars", "paste")):
            page.evaluate(
                HAND_OVER, [way, f"{name}.png", base64.b64encode((examples / f"{name}.png").read_bytes()).decode()]
            )
            expect(page.locator("main h2")).to_have_text(name)


def test_marks_are_chosen_dragged_added_and_deleted_with_a_mouse(review, results):
    with review(results) as page:
        expect(page.locator("#list .pill")).to_have_text(["check", "check", "failed", "ok"])
        expect(page.locator("main h2")).to_have_text(HOSTILE)
        assert not page.locator("main img, nav img").count()
        before = values(page)
        page.locator("[data-cell=label]").nth(1).click()
        expect(page.locator(".mark.chosen")).to_have_attribute("data-row", "1")
        (x, y), (_, other) = (middle(page.locator(f'[data-row="{row}"] .ring')) for row in (0, 4))
        page.mouse.move(x, y)
        page.mouse.down()
        expect(page.locator("tr.chosen th")).to_have_text("1")
        page.mouse.move(x, other, steps=4)
        assert saved(page, page.mouse.up) == pytest.approx([before[4], *before[1:]], abs=0.2)
        assert saved(page, page.get_by_role("button", name=re.compile("Delete .*Ash")).click) == before[1:]
        assert saved(page, lambda: page.mouse.dblclick(x, y)) == pytest.approx(before, abs=0.2)
        assert saved(page, page.get_by_role("button", name="Undo").click) == before[1:]
        page.get_by_label("More for B").click()
        saved(page, page.get_by_role("button", name="Merge into").click)
        expect(page.locator("ul.series li")).to_have_count(1)

        whole = page.locator("#picture svg").get_attribute("viewBox")
        page.get_by_role("button", name="Look at").click()
        expect(page.locator(".doubt.chosen")).to_be_in_viewport()
        assert float(page.locator("#picture svg").get_attribute("viewBox").split()[2]) < float(whole.split()[2]) / 2


def test_a_chart_is_corrected_and_another_rescued_with_the_keyboard_alone(review, results):
    with review(results) as page:
        expect(page.locator("#rows tr")).to_have_count(5)
        before, keys = values(page), page.keyboard

        def tab_to(selector):
            for _ in range(60):
                keys.press("Tab")
                if page.locator(f"{selector}:focus").count():
                    return
            raise AssertionError(f"Tab never reaches {selector}")

        tab_to("[data-cell=value]")
        keys.press("ArrowDown")
        keys.type("ten\n")
        expect(page.get_by_role("alert")).to_have_text("“ten” is not a number.")
        assert values(page) == before
        keys.press("ArrowDown")
        assert saved(page, lambda: keys.type("10\n")) == [*before[:2], 10, *before[3:]]
        assert saved(page, lambda: keys.press("Control+z")) == before
        keys.press("Escape")
        assert saved(page, lambda: keys.press("Shift+ArrowUp"))[2] == pytest.approx(before[2] + 1.9, abs=0.2)
        expect(page.get_by_role("status")).to_contain_text("Cedar")
        page.wait_for_timeout(700)  # just after a refusal, nothing is approved
        keys.press("Control+Enter")
        expect(page.locator("main h2")).to_have_text("scatter")

        assert values(page) == []
        for axis, ends in (("Horizontal", ("100", "600")), ("Vertical", ("15", "50"))):
            for tick, says in enumerate(ends, 1):
                tab_to(f'[aria-label="{axis} axis, tick {tick}"]')
                found = saved(page, lambda: keys.type(says + "\n"))  # noqa: B023
        assert found == pytest.approx([14, 22.5, 19, 31, 38.5, 35, 47, 52], abs=0.3)


def test_hasty_clicks_and_keys_do_no_harm(review, results):
    with review(results) as page:
        expect(page.locator("#rows tr")).to_have_count(5)
        before, keys, approve = values(page), page.keyboard, page.get_by_role("button", name="Approve")
        assert saved(page, page.get_by_role("button", name=re.compile("Delete .*Oak")).dblclick) == before[:4]
        expect(page.locator("tr.chosen button")).to_be_focused()

        page.locator("[data-cell=value]").first.click()
        for key in ("Escape", "ArrowUp", "]", "Delete"):
            keys.press(key)
        expect(page.locator("#rows tr")).to_have_count(3)
        assert values(page) == [pytest.approx(before[0] + 0.19, abs=0.05), *before[2:4]]

        page.get_by_label("Chart type").focus()
        for key in ("ArrowDown", "ArrowUp", "Tab"):
            keys.press(key)
        page.locator("[data-cell=value]").first.fill("abc")
        approve.click()
        expect(page.get_by_role("alert")).to_contain_text("not a number")
        assert len(values(page)) == 3 and not page.locator(".pill.approved").count()

        page.wait_for_timeout(800)
        approve.dblclick()
        expect(page.locator("main h2")).to_have_text("scatter")
        expect(page.get_by_role("alert")).to_be_empty()
        saved(page, lambda: keys.press("Control+z"))
        expect(page.locator("main h2")).to_have_text(HOSTILE)
        expect(page.locator("main .pill")).to_have_text("check")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_the_page_or_in_the_exported_one(review, results, scheme, tmp_path):
    with review(results) as page:
        page.emulate_media(color_scheme=scheme)
        page.locator("[data-cell=label]").first.click()
        page.get_by_label("More for B").click()
        assert not violations(page)
        for name in ("Export…", "Keys", "Apply to other charts…"):
            page.get_by_role("button", name=name).click()
            assert not violations(page)
            page.keyboard.press("Escape")
        for name in ("scatter", "bad"):
            page.locator("#list button", has_text=re.compile(f"^{name}")).click()
            expect(page.locator("main h2")).to_have_text(name)
            assert not violations(page)
        chartdata.save(chartdata.load(results), tmp_path / "charts.html")
        exported = page.context.new_page()
        exported.emulate_media(color_scheme=scheme)
        exported.goto((tmp_path / "charts.html").as_uri())
        assert not violations(exported)


def test_a_printed_table_is_corrected_in_its_cells(review, results, tmp_path):
    table = replace(
        next(chartdata.load(results)), chart_type="table", series=[], table=Table([["Soil", "Plots"], ["Clay", "l2"]])
    )
    table.save(tmp_path / "table.jsonl")
    with review(tmp_path / "table.jsonl") as page:
        enter(page, "Row 2, Plots", "12")
        assert not violations(page)
    assert next(chartdata.load(tmp_path / "table.jsonl")).table.body == [["Clay", "12"]]


def test_ctrl_c_stops_it_quietly(corrections):
    command = [sys.executable, "-m", "chartdata", "review", "--port=0", "--no-browser"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as server:
        address = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
        assert httpx.get(address, trust_env=False).status_code == 200
        server.send_signal(signal.SIGINT)
        assert (server.wait(30), "Traceback" in server.stderr.read()) == (0, False)
