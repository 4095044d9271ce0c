// Teaching a word: by its term, or by an example of a thing and its value.
import { button, field, fill, form, html } from "./dom.js";
import { call, reporting } from "./server.js";
import { fetchLessons, sampleOf } from "./teaching.js";
import { LANGUAGES } from "./words.js";

const TYPING_PAUSE = 150;

// `hints` may give the `language`, the `term` to search for, and a `thing` for an example.
export function wordForm(word, page, proposed, hints = {}) {
  const { say } = page;
  const node = html("div", { class: "lx-form" });
  const [meaning, options] = [html("div", { class: "lx-form" }), html("div")];
  const spelling = html("input", { type: "text", value: word, required: "", oninput: () => fill(options) });
  const names = new Intl.DisplayNames(page.language, { type: "language" });
  const option = (value) => html("option", { value, selected: value === (hints.language ?? page.language) }, names.of(value));
  const language = html("select", { onchange: () => fill(options) }, LANGUAGES.map(option));

  const show = (...content) => fill(options, content).scrollIntoView({ block: "nearest" });

  // Each kind of word that it could be, with a sample. A steward who has seen that may approve at once.
  async function showKinds(target, thing) {
    if (!spelling.reportValidity()) return;
    const lesson = { word: spelling.value, language: language.value, target, thing };
    const [samples, { user }] = await Promise.all([call("POST", "words/samples", lesson), fetchLessons()]);
    const kind = (sample) => {
      const teach = reporting(node, page, async () => {
        const taught = await call("POST", "words", { ...lesson, kind: sample.kind });
        if (user.steward) await call("POST", `lessons/${taught.id}/approval`);
        await proposed(taught);
      });
      const action = button("main", teach, say(user.steward ? "teaching.approve" : "teaching.propose"));
      return html("div", { class: "lx-option lx-kind" }, sampleOf(sample, page), action);
    };
    show(html("h2", {}, say("teaching.which_kind", { word: lesson.word })), samples.map(kind));
  }

  // A search box, and under it what it finds.
  function picker(kind, value, pick) {
    const found = html("div", { class: "lx-terms" });
    const choice = (term) => {
      const picked = reporting(node, page, () => {
        search.value = term.label;
        fill(found);
        return pick(term);
      });
      const about = [say(`kinds.${term.kind}`), term.short].filter(Boolean).join(" · ");
      return button("term", picked, html("span", {}, term.label), html("small", {}, about));
    };
    const look = reporting(node, page, async () => {
      const words = search.value;
      const terms = await call("GET", `terms?${new URLSearchParams({ words, kind, language: page.language })}`);
      if (words !== search.value) return;
      fill(found, terms.length ? terms.map(choice) : html("p", {}, say("teaching.no_terms")));
      found.scrollIntoView({ block: "nearest" });
    });
    let timer;
    const oninput = () => {
      clearTimeout(timer);
      fill(options);
      timer = setTimeout(look, TYPING_PAUSE);
    };
    const search = html("input", { type: "search", value, placeholder: say(kind ? "teaching.search_things" : "teaching.search"), oninput });
    return { search, found, look };
  }

  function byTerm() {
    const { search, found, look } = picker("", hints.term, (term) => showKinds(term.iri));
    if (hints.term) look();
    return [field(say("teaching.meaning"), search), found];
  }

  function byExample() {
    let thing = hints.thing;
    const value = html("input", { type: "text", required: "" });
    const { search, found } = picker("entity", thing?.label, (term) => {
      thing = term;
      value.focus();
    });
    const path = ({ target, steps, examples }) => {
      const rows = examples.map(({ thing, values }) => html("tr", {}, html("td", {}, thing), html("td", {}, values)));
      const use = reporting(node, page, () => showKinds(target, thing.iri));
      const title = html("strong", { title: target }, steps);
      return html("div", { class: "lx-option lx-path" }, html("div", {}, title, html("table", {}, rows)), button("main", use, say("teaching.use_path")));
    };
    const find = async () => {
      if (thing?.label !== search.value) return show(html("p", { class: "lx-problem" }, say("teaching.pick_thing")));
      const paths = await call("POST", "paths", { thing: thing.iri, value: value.value, language: page.language });
      show(paths.length ? paths.map(path) : html("p", {}, say("teaching.no_paths", { thing: thing.label, value: value.value })));
    };
    const example = form((event) => reporting(node, page, find)(event));
    const send = html("div", {}, html("button", { class: "lx-main" }, say("teaching.find_paths")));
    return fill(example, field(say("teaching.thing"), search), found, field(say("teaching.value"), value), send);
  }

  const tabs = Object.entries({ by_term: byTerm, by_example: byExample }).map(([key, content]) => {
    const open = () => {
      for (const tab of tabs) tab.ariaPressed = tab === own;
      fill(options);
      fill(meaning, content());
    };
    const own = button("tool", open, say(`teaching.${key}`));
    return own;
  });
  tabs[0].click();
  const top = html("div", { class: "lx-row" }, field(say("teaching.word"), spelling), field(say("teaching.language"), language));
  return fill(node, top, html("div", { class: "lx-tools" }, tabs), meaning, options);
}
