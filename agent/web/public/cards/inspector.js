// How an answer came about: its query, the words matched, the model's context and failed tries.
import { button, fill, html } from "./dom.js";

const TOKEN =
  /(?<iri><[^<>"\s]*>)|(?<text>"(?:[^"\\\n]|\\.)*")|(?<comment>#.*)|(?<variable>[?$][\p{L}\p{N}_]+)|(?<name>[\p{L}\p{N}_-]*:[\p{L}\p{N}_:%-]*)|(?<keyword>\b[A-Z_]{2,}\b)|[\p{L}\p{N}_]+|\s+|./gu;

export function hasDetails(card) {
  return Boolean(card.sparql || card.mentions.length || card.failures.length || card.lookUps.length);
}

export function inspector(card, page) {
  const { say } = page;
  const section = (title, ...content) => html("section", {}, html("h2", {}, title), content);
  const retrieved = Object.entries(card.retrieved).filter(([, texts]) => texts.length);
  return [
    card.sparql && query(card.sparql, page),
    card.figureSparql && html("details", {}, html("summary", {}, say("inspector.figure")), query(card.figureSparql, page)),
    card.backlinks.map(({ question, sparql }) => html("details", {}, html("summary", {}, question), query(sparql, page))),
    card.mentions.length > 0 && section(say("inspector.matched"), mentions(card.mentions, page)),
    card.lookUps.length > 0 && section(say("inspector.look_ups"), card.lookUps.map(lookUp)),
    card.failures.map(({ sparql, error }, n) =>
      section(say("inspector.failure", { number: n + 1 }), html("p", { class: "lx-problem" }, error), query(sparql, page)),
    ),
    retrieved.length > 0 && section(say("inspector.retrieved"), retrieved.map(context)),
  ];
}

export function highlighted(sparql) {
  const parts = [...sparql.matchAll(TOKEN)].map((match) => {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    return kind ? html("span", { class: `lx-token-${kind}` }, match[0]) : match[0];
  });
  return html("pre", { class: "lx-sparql", tabindex: 0 }, html("code", {}, parts));
}

function query(sparql, { say, ask }) {
  const node = html("div", { class: "lx-query" });
  const tools = (...buttons) => html("div", { class: "lx-tools" }, buttons);

  function read() {
    const code = highlighted(sparql);
    const copy = ({ currentTarget }) => {
      // The newer clipboard interface is absent over plain HTTP, as on an intranet.
      getSelection().selectAllChildren(code);
      if (!document.execCommand("copy")) return;
      getSelection().removeAllRanges();
      fill(currentTarget, say("inspector.copied"));
      setTimeout(() => fill(currentTarget, say("inspector.copy")), 1500);
    };
    return fill(node, code, tools(button("tool", copy, say("inspector.copy")), button("tool", edit, say("inspector.edit"))));
  }

  function edit() {
    const problem = html("p", { class: "lx-problem", role: "alert", hidden: "" }, say("inspector.busy"));
    const run = () => (ask(editor.value) ? read() : (problem.hidden = false));
    const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run();
    const rows = Math.min(24, sparql.split("\n").length + 2);
    const editor = html("textarea", { class: "lx-sparql", rows, spellcheck: "false", "aria-label": "SPARQL", onkeydown }, sparql);
    fill(node, editor, problem, tools(button("main", run, say("inspector.run")), button("tool", read, say("inspector.cancel"))));
    editor.focus();
  }

  return read();
}

function mentions(matched, { say }) {
  const lines = matched.map(({ words, label, kind, term, short, comment }) => [
    html("dt", {}, words),
    html(
      "dd",
      { title: term },
      [label, " "],
      html("small", {}, say(`kinds.${kind}`), short && [" · ", html("code", {}, short)], comment && [" · ", comment]),
    ),
  ]);
  return html("dl", {}, lines);
}

function lookUp({ name, arguments: given, result }) {
  const summary = html("summary", {}, html("code", {}, `${name}(${Object.values(given).join(", ")})`));
  return html("details", {}, summary, html("pre", { class: "lx-sparql" }, result));
}

function context([name, texts]) {
  const summary = html("summary", {}, `${name} (${texts.length})`);
  return html("details", {}, summary, html("pre", { class: "lx-sparql" }, texts.join("\n\n")));
}
