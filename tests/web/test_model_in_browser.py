"""A chat with a scripted language model behind the grammar."""

from playwright.sync_api import expect

from tests.agent.parts import CLUB, EX, ScriptedModel

from .driving import Server, Visitor, button

ASK_THE_MODEL = "Ask the language model"


def test_a_disliked_follow_up_is_put_to_the_model_with_what_it_follows(browser, tmp_path):
    (folder := tmp_path / "club").mkdir()
    (folder / "club.ttl").write_text(CLUB)
    with ScriptedModel() as model, Server(folder, "club.ttl", llm=model.url) as server:
        visitor = Visitor(browser, server).arrive()
        visitor.ask("What is the team of Ada Quill?")
        disliked = visitor.ask("And of Edda Wren?")
        expect(disliked.locator(".lx-answer")).to_contain_text("Herons")
        visitor.ask("How many towns are there?")
        disliked.get_by_role("button", name="This is wrong").click()
        assert model.prompts == []

        model.replies = [f"SELECT ?team {{ <{EX}edda> <{EX}team> ?team }}"]
        card = visitor.answer_to(button(disliked, ASK_THE_MODEL).click)
        expect(card.locator(".lx-route")).to_contain_text("Language model")
        expect(card).to_contain_text("Herons")
        [prompt] = model.prompts
        assert "team of Edda Wren" in prompt and "How many towns are there?" not in prompt

        card.get_by_role("button", name="This is wrong").click()
        expect(card.get_by_role("status")).to_be_visible()
        expect(button(card, ASK_THE_MODEL)).to_have_count(0)
        assert visitor.faults == []
        visitor.context.close()
        model.shutdown()
