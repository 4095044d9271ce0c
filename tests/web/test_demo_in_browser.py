import csv
import io
import json
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from .driving import Server, Visitor, button, column, inspect

CITIES = (
    "SELECT ?city ?population { ?city a demo:City ; demo:population ?population } ORDER BY ?city"
)
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("working"), "--timeout", "300", processes=2) as running:
        yield running


@pytest.fixture(scope="module")
def regular(browser, server):
    visitor = Visitor(browser, server, permissions=["clipboard-read"]).arrive()
    yield visitor
    visitor.context.close()


@pytest.fixture
def visitor(regular):
    yield regular.new_chat()
    assert regular.faults == []
    assert regular.outside_requests() == []


def test_the_opening_shows_the_graph_and_a_starter_works(visitor):
    expect(visitor.opening).to_contain_text("The countries of the world")
    expect(visitor.opening.locator(".lx-classes")).to_contain_text("Country250")
    card = visitor.answer_to(visitor.opening.locator(".lx-question").first.click)
    expect(card.locator(".lx-answered")).to_be_in_viewport()
    assert list(visitor.server.folder.iterdir()) == []


def test_a_conversation_changes_language(visitor):
    expect(visitor.ask("Which countries border Austria?").locator("td")).to_have_count(8)
    card = visitor.ask("Und Spanien?")
    expect(card).to_contain_text("Verstanden als")
    expect(card.get_by_role("link", name="Frankreich")).to_be_visible()
    expect(card).to_contain_text("Es gibt 5 Ergebnisse.")
    expect(visitor.ask("¿Cuántos son?").locator(".lx-answer")).to_have_text("Hay 5.")


def test_a_clarifying_choice(visitor):
    card = visitor.ask("What is the population of Valencia?")
    expect(card.locator(".lx-question")).to_have_count(2)
    card = visitor.answer_to(card.get_by_role("button", name="Spain").click)
    expect(card.locator(".lx-answer")).to_contain_text("824,340")
    card = visitor.ask("How many people live in San Jose?")
    card = visitor.answer_to(card.get_by_role("button", name="Costa Rica").click)
    expect(card.locator(".lx-answered")).to_be_visible()


def test_a_second_choice_on_the_same_card_answers_the_same_question(visitor):
    card = visitor.ask("What is the population of Valencia?")
    visitor.answer_to(card.get_by_role("button", name="Spain").click)
    second = visitor.answer_to(card.get_by_role("button", name="Venezuela").click)
    expect(second.locator(".lx-answer")).to_contain_text("1,619,470")


def test_a_clicked_name_is_that_very_thing_and_a_sorted_table_is_as_it_is_seen(visitor):
    card = visitor.ask("Which cities are in Venezuela, with their population?")
    card.locator("th", has_text="Population").click()
    expect(column(card, 1).first).to_have_text("Caracas")
    expect(visitor.ask("The first one")).to_contain_text("Caracas")
    facts = visitor.answer_to(card.get_by_role("link", name="Valencia").click)
    expect(facts).to_contain_text("1,619,470")


def test_a_ranking_shows_its_figure_with_a_chart_and_downloads_it(visitor):
    card = visitor.ask("What are the 3 largest countries in Africa?")
    expect(card.locator("th").last).to_have_text("Area (km²)")
    expect(card.locator(".lx-chart rect").first).to_contain_text("Algeria: 2,381,740")
    sheet = openpyxl.load_workbook(io.BytesIO(visitor.download(button(card, "XLSX")))).active
    assert [cell.value for cell in sheet[2]][::2] == ["Algeria", 2381740]


def test_type_ahead_works_by_keyboard(visitor):
    page, box = visitor.page, visitor.page.locator("#chat-input")
    options = page.get_by_role("option")
    box.fill("Welche Länder gre")
    expect(options.first).to_contain_text("grenzen")
    page.keyboard.press("Tab")
    expect(box).to_have_value("Welche Länder grenzen ")
    page.keyboard.type("an Öst")
    expect(options).to_contain_text(["Österreich"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(box).to_have_value(re.compile("Welche Länder grenzen an Österreich ?"))
    card = visitor.answer_to(lambda: page.keyboard.press("Enter"))
    expect(card.locator("td")).to_have_count(8)
    expect(options).to_have_count(0)


def test_a_matched_word_offers_its_other_senses_and_the_pick_is_reviewed(visitor):
    card = visitor.ask("What is the largest country in Africa?")
    expect(card.locator(".lx-answer")).to_contain_text("Algeria")
    visitor.ask("What is the capital of Peru?")
    button(card, "largest").click()
    other = card.locator(".lx-lesson").get_by_role("button", name="popul")
    expect(visitor.answer_to(other.first.click)).to_contain_text("Nigeria")
    lessons = visitor.lessons()
    entry = lessons.locator(".lx-review article", has_text="largest country in Africa")
    expect(entry).to_contain_text("A reading was picked")
    button(entry, "Approve this query").click()
    approved = lessons.locator(".lx-approved article", has_text="largest country in Africa")
    button(approved, "Undo").click()
    button(lessons, "Close").click()


def test_a_word_is_taught_by_example(visitor):
    card = visitor.ask("What is the capital heft of Peru?")
    card.get_by_role("button", name="Teach").first.click()
    card.get_by_label("Word", exact=True).fill("capital heft")
    button(card, "Show by example").click()
    card.get_by_label("A thing that has it").fill("Spain")
    card.locator(".lx-term").first.click()
    card.get_by_label("Its value").fill("3,255,944")
    button(card, "Find the way").click()
    path = card.locator(".lx-path", has_text="capital → population")
    expect(path.locator("tr")).to_have_count(4)
    button(path, "Use this").click()
    kind = card.locator(".lx-kind").first
    expect(kind).to_contain_text(re.compile("noun.*capital heft of Spain.*3,255,944"))
    button(kind, "Approve").click()
    expect(visitor.answer_to(button(card, "Ask again").click)).to_contain_text("7,737,002")


def test_a_double_click_acts_once(visitor):
    visitor.answer_to(visitor.opening.locator(".lx-question").first.dblclick)
    expect(visitor.page.locator('[data-step-type="user_message"]')).to_have_count(1)
    for word in ("blorp", "snerk"):
        lesson = {
            "word": word,
            "language": "en",
            "target": "https://example.org/demo/vocabulary#Country",
        }
        assert visitor.context.request.post("/chat/words", data=lesson).ok
    lessons = visitor.lessons()
    expect(lessons.locator(".lx-waiting .lx-sample")).to_contain_text(["There are 250."] * 2)
    for action, section in [("Approve", "approved"), ("Undo", "removed"), ("Restore", "approved")]:
        before = lessons.locator(f".lx-{section} article").count()
        # The review queue is drawn later, and would move the next button from under its click.
        with visitor.page.expect_response("**/review") as queue:
            button(lessons, action).first.dblclick(delay=60)
        queue.value.finished()
        expect(lessons.locator(f".lx-{section} article")).to_have_count(before + 1)
    expect(lessons.locator(".lx-waiting article")).to_have_count(1)
    button(lessons, "Withdraw").click()
    button(lessons, "Close").click()


def test_a_thumbs_down_reaches_the_steward_who_corrects_the_query(visitor):
    card = visitor.ask("Which languages are spoken in Spain?")
    card.get_by_role("button", name="This is wrong").click()
    expect(card.get_by_role("status")).to_have_text("Noted for the steward.")
    lessons = visitor.lessons()
    entry = lessons.locator(".lx-review article", has_text="spoken in Spain")
    button(entry, "Correct the query").click()
    spain = "<https://example.org/demo/country/Spain>"
    entry.locator("textarea").fill(f"SELECT ?l {{ {spain} demo:officialLanguage ?l }}")
    button(entry, "Run").click()
    expect(entry.locator(".lx-sample")).to_contain_text("Spanish")
    button(entry, "Approve").click()
    expect(entry).to_have_count(0)
    button(lessons, "Close").click()
    answer = visitor.ask("Which languages are spoken in Italy?")
    expect(answer.locator(".lx-route")).to_contain_text("Saved query")


def test_each_tab_goes_on_from_what_it_shows_and_stops_only_its_own(visitor):
    first = visitor.ask("Which countries border Austria?")
    other = visitor.in_another_tab()
    other.ask("Which countries border Spain?")
    expect(visitor.ask("How many?").locator(".lx-answer")).to_have_text("There are 8.")

    visitor.send(RUNAWAY)
    other.send(RUNAWAY)
    for tab in (visitor, other):
        expect(tab.page.locator(".lx-working")).to_be_visible()
    inspector = inspect(first)
    button(inspector, "Edit").click()
    inspector.locator("textarea").fill("ASK {}")
    button(inspector, "Run").click()
    expect(inspector.get_by_role("alert")).to_contain_text("under way")
    visitor.page.locator("#stop-button").click()
    expect(visitor.page.locator(".lx-notice")).to_contain_text("Stopped")
    expect(other.page.locator(".lx-working")).to_be_visible()
    other.page.locator("#stop-button").click()
    expect(other.page.locator(".lx-notice")).to_contain_text("Stopped")
    other.page.close()
    expect(visitor.answer_to(button(inspector, "Run").click)).to_contain_text("Yes.")


def test_a_chats_address_opens_it_and_back_leaves_it(visitor):
    visitor.ask("What is the capital of Peru?")
    thread, page = visitor.thread(), visitor.page
    visitor.requests.clear()
    page.goto(f"/thread/{thread}")
    expect(visitor.answers).to_contain_text("Lima")
    # Chainlit's two connections each wait for this request, and so could end in either order.
    assert not [url for url in visitor.requests if "set-session-cookie" in url]
    visitor.new_chat().page.locator(f'a[href="/thread/{thread}"]').click()
    expect(visitor.answers).to_contain_text("Lima")
    page.go_back()
    expect(visitor.opening).to_be_visible()
    expect(visitor.answers).to_have_count(0)


def test_a_name_in_a_table_leads_on(visitor):
    link = visitor.ask("Which countries border Spain?").get_by_role("link", name="Portugal")
    expect(link).to_have_attribute("href", "https://example.org/demo/country/Portugal")
    facts = visitor.answer_to(link.click).locator("table")
    expect(facts.locator("tr", has_text="capital")).to_contain_text("Lisbon")
    expect(facts).not_to_contain_text("Portogallo")

    cities = visitor.ask("Tell me about Germany").locator("tr", has_text="Which cities")
    card = visitor.answer_to(cities.get_by_role("button", name="more").click)
    expect(card.locator(".lx-count")).to_contain_text("10 of 38 rows")


def test_a_message_past_the_limit_is_refused_in_the_page(visitor):
    visitor.send("\x01" * 170_000)
    refusal = visitor.page.locator("#chat-input").evaluate("input => input.validationMessage")
    assert "1,000,000 bytes" in refusal
    expect(visitor.ask("What is the capital of Peru?")).to_contain_text("Lima")


def test_the_query_can_be_inspected_copied_and_edited(visitor):
    card = visitor.ask("What is the capital of Spain?")
    expect(card.locator(".lx-answer")).to_contain_text("Madrid")
    expect(card.locator(".lx-route")).to_have_text(re.compile(r"Grammar · [\d.]+ m?s"))
    inspector = inspect(card)
    expect(inspector.locator("dl")).to_contain_text("demo:capital")
    sparql = inspector.locator("pre").text_content()
    assert "SELECT" in sparql and "Spain" in sparql
    button(inspector, "Copy").click()
    assert visitor.page.evaluate("navigator.clipboard.readText()").strip() == sparql

    button(inspector, "Edit").click()
    inspector.locator("textarea").fill(sparql.replace("Spain", "Peru"))
    card = visitor.answer_to(button(inspector, "Run").click)
    expect(card.locator(".lx-answer")).to_contain_text("Lima")
    expect(card.locator(".lx-route")).to_contain_text("Your query")
    card.get_by_role("button", name="This is right").click()
    expect(card.get_by_role("textbox")).to_have_value("What is the capital of Spain?")


def test_a_table_sorts_all_its_rows_and_downloads_them(visitor):
    card = visitor.ask(CITIES)
    total = int(re.search(r"10 of ([\d,]+) rows", card.inner_text())[1].replace(",", ""))
    assert total > 1000
    expect(card.locator(".lx-chart rect").first).to_contain_text("Shanghai")
    card.get_by_role("button", name="Population").click()
    expect(column(card, 1).first).to_have_text("Shanghai")
    expect(column(card, 2).first).to_have_text("24,874,500")
    button(card, "Show more").click()
    expect(column(card, 1)).to_have_count(50)

    content = visitor.download(button(card, "CSV"))
    assert content.startswith(b"\xef\xbb\xbf")
    head, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert head == ["City", "City (IRI)", "Population"]
    assert len(rows) == total
    assert ["São Paulo", "https://example.org/demo/city/Sao_Paulo", "12400232"] in rows


def test_a_taught_word_counts_from_its_approval_until_it_is_undone(visitor):
    question = "What is the zorble of Japan?"
    card = visitor.ask(question)
    button(card, "Teach “zorble”").click()
    card.get_by_role("searchbox").fill("currency")
    card.get_by_role("button", name=re.compile("property · demo:currency$")).click()
    kind = card.locator(".lx-kind").first
    expect(kind).to_contain_text(re.compile(r"noun.*What is the zorble of .*The answer is"))
    expect(visitor.ask(question).locator(".lx-declined")).to_be_visible()

    button(kind, "Approve").click()
    expect(visitor.answer_to(button(card, "Ask again").click)).to_contain_text("Japanese Yen")

    visitor.page.locator("#lessons-button").click()
    lessons = visitor.page.get_by_role("dialog")
    assert b"zorble" in visitor.download(button(lessons, "Export words"))
    button(lessons.locator("article", has_text="zorble"), "Undo").click()
    expect(lessons.locator(".lx-removed")).to_contain_text("zorble")
    expect(card.get_by_role("status")).to_contain_text("Removed")
    button(lessons, "Close").click()
    expect(visitor.ask(question).locator(".lx-declined")).to_be_visible()


def test_a_thumbs_up_on_a_follow_up_proposes_the_whole_question(visitor):
    visitor.ask("What is the capital of Spain?")
    card = visitor.ask("And of Kenya?")
    card.get_by_role("button", name="This is right").click()
    button(card, "Approve").click()
    expect(card.get_by_role("status")).to_contain_text("Learned")
    pair = json.loads(
        visitor.context.request.get("/chat/export/pairs.jsonl").text().splitlines()[-1]
    )
    assert "capital" in pair["question"] and "Kenya" in pair["question"]
    button(card, "Undo").click()
    expect(card.get_by_role("status")).to_contain_text("Removed")


def test_a_typed_query_can_be_taught_under_a_question(visitor):
    card = visitor.ask('SELECT ?element { ?element demo:symbol "Au" }')
    card.get_by_role("button", name="This is right").click()
    card.get_by_role("textbox").fill("What did the alchemists long for?")
    button(card, "Propose").click()
    button(card, "Approve").click()
    expect(card.get_by_role("status")).to_contain_text("Learned")
    answer = visitor.ask("What did the alchemists long for?")
    expect(answer).to_contain_text("Gold")
    expect(answer.locator(".lx-route")).to_contain_text("Saved query")
    button(card, "Undo").click()
    expect(card.get_by_role("status")).to_contain_text("Removed")


def test_slow_work_shows_its_step_blocks_no_one_and_stops(visitor, browser):
    visitor.send(RUNAWAY)
    expect(visitor.page.locator(".lx-working")).to_have_text("Running the query…")

    # The other is in Switzerland, on a narrow, dark screen.
    screen = {"viewport": {"width": 375, "height": 700}, "color_scheme": "dark", "has_touch": True}
    other = Visitor(browser, visitor.server, "de-CH", **screen).arrive()
    expect(other.opening).to_contain_text("Die Länder der Welt")
    expect(other.page.locator("html")).to_have_class("dark")
    expect(other.opening.locator(".lx-question").first).to_be_in_viewport()
    other.page.locator("#sidebar-trigger-button").click()
    other.page.locator("#new-chat-button").last.click()
    expect(other.page.get_by_role("dialog")).to_have_count(0)
    other.page.fill("#chat-input", "Hauptstadt von Per")
    other.page.get_by_role("option", name="Peru").first.tap()
    expect(other.page.locator("#chat-input")).to_have_value(re.compile("Hauptstadt von Peru ?"))
    card = other.ask(CITIES)
    box = card.locator(".lx-scroll").bounding_box()
    assert box["x"] + box["width"] <= 375
    button(other.page, "Hilfe").click()
    expect(other.page.get_by_role("dialog")).to_contain_text("Mit Ihrem Graphen sprechen")
    other.context.close()

    visitor.page.reload()
    expect(visitor.page.locator(".lx-working")).to_be_visible()
    visitor.page.locator("#stop-button").click()
    expect(visitor.page.locator(".lx-notice")).to_contain_text("Stopped")
    expect(visitor.ask("What is the capital of Peru?")).to_contain_text("Lima")


def test_a_chat_is_resumed_after_a_crash(visitor):
    visitor.ask("SELECT ?year (COUNT(*) AS ?count) { ?e demo:discoveryYear ?year } GROUP BY ?year")
    visitor.ask("Which countries border Austria?")
    thread = visitor.thread()
    visitor.send(RUNAWAY)
    expect(visitor.page.locator(".lx-working")).to_have_text("Running the query…")
    visitor.page.goto("about:blank")
    visitor.server.crash_and_restart()

    visitor.arrive().page.locator(f'a[href="/thread/{thread}"]').click()
    expect(visitor.answers).to_have_count(2)
    expect(visitor.answers.first.locator(".lx-course")).to_be_attached()
    expect(visitor.answers.last.locator("td")).to_have_count(8)
    expect(inspect(visitor.answers.last)).to_contain_text("demo:borders")
    expect(visitor.page.locator(".lx-notice")).to_contain_text("Interrupted")
    expect(visitor.ask("How many?").locator(".lx-answer")).to_have_text("There are 8.")
