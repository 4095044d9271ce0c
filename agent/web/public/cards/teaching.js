// Proposing a pair or a word, and what can be done with the proposal.
import { button, fill, html } from "./dom.js";
import { call, reporting } from "./server.js";
import { LANGUAGES } from "./words.js";

export async function fetchLessons() {
  const state = await call("GET", "lessons");
  dispatchEvent(new CustomEvent("lessons", { detail: state }));
  return state;
}

// The buttons that `user` has for a lesson. `changed` is called after each.
export function lessonButtons(lesson, user, place, page, changed) {
  const action = (kind, key, method, path) => {
    const act = reporting(place, page, async () => {
      await call(method, path);
      await changed();
    });
    return button(kind, act, page.say(`teaching.${key}`));
  };
  const own = lesson.owner === user.name;
  const removal = lesson.approved_by ? "undo" : own ? "withdraw" : "reject";
  return [
    user.steward && !lesson.approved_by && action("main", "approve", "POST", `lessons/${lesson.id}/approval`),
    (user.steward || (own && !lesson.approved_by)) && action("tool", removal, "DELETE", `lessons/${lesson.id}`),
  ];
}

// Shows in `place` how a lesson stands. Once it is approved, `question` can be asked again.
export async function proposal(place, { id }, page, question) {
  const { user, lessons } = await fetchLessons();
  const lesson = lessons.find((each) => each.id === id);
  if (!lesson) return fill(place);
  const buttons = [
    lesson.approved_by && question && button("main", () => page.ask(question), page.say("teaching.again")),
    lessonButtons(lesson, user, place, page, () => proposal(place, lesson, page, question)),
  ];
  const status = page.say(lesson.approved_by ? "teaching.learned" : "teaching.proposed", lesson);
  fill(place, html("p", { role: "status" }, status), html("div", { class: "lx-row" }, buttons));
  place.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

export function questionForm(value, page, propose) {
  const question = html("input", { type: "text", value, required: "" });
  const form = html("form", { class: "lx-form" });
  const submit = reporting(form, page, () => propose(question.value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  const send = html("button", { class: "lx-main" }, page.say("teaching.propose"));
  return fill(form, html("label", {}, page.say("teaching.question"), question), html("div", {}, send));
}

export function wordForm(word, page, proposed) {
  const { say } = page;
  const form = html("div", { class: "lx-form" });
  const found = html("div", { class: "lx-terms" });
  const spelling = html("input", { type: "text", value: word, required: "" });
  const languageNames = new Intl.DisplayNames(page.language, { type: "language" });
  const option = (value) => html("option", { value, selected: value === page.language }, languageNames.of(value));
  const language = html("select", {}, LANGUAGES.map(option));

  const choice = ({ iri, label, kind, short }) => {
    const propose = reporting(form, page, async () => {
      if (!spelling.reportValidity()) return;
      await proposed(await call("POST", "words", { word: spelling.value, language: language.value, iri }));
    });
    return button("term", propose, html("span", {}, label), html("small", {}, `${say(`kinds.${kind}`)} · ${short}`));
  };
  const look = reporting(form, page, async () => {
    const words = search.value;
    const terms = await call("GET", `terms?${new URLSearchParams({ words, language: page.language })}`);
    if (words !== search.value) return;
    fill(found, terms.length ? terms.map(choice) : html("p", {}, say("teaching.no_terms")));
    form.scrollIntoView({ block: "nearest" });
  });
  let timer;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(look, 150);
  };
  const search = html("input", { type: "search", placeholder: say("teaching.search"), oninput });

  const field = (key, control) => html("label", {}, say(`teaching.${key}`), control);
  return fill(form, html("div", { class: "lx-row" }, field("word", spelling), field("language", language)), field("meaning", search), found);
}
