// One turn: its sentence, chart and table, and under them the ways to check it and to teach.
import { chart } from "./chart.js";
import { button, fill, html, icon } from "./dom.js";
import { hasDetails, inspector } from "./inspector.js";
import { questions } from "./opening.js";
import { questionForm } from "./pair_form.js";
import { thumbDown, understoodNote } from "./readings.js";
import { call, download, reporting } from "./server.js";
import { factSheet, resultTable } from "./table.js";
import { proposal } from "./teaching.js";
import { wordForm } from "./word_form.js";

// Whoever opens one inspector mostly wants to see the next one too.
const INSPECTING = "lexygen-inspecting";

// By edited query, the question that it was meant to answer.
const editedFor = new Map();
const questionOf = (card) => (card.route === "user" ? editedFor.get(card.question.trim()) : card.question);

export function answerCard(card, outer) {
  const lesson = html("div", { class: "lx-lesson" });
  const details = html("div", { class: "lx-inspector" });
  const { table } = card;
  const teach = (word) => {
    const thing = card.mentions.find(({ kind }) => kind === "entity");
    const hints = { term: card.mentions.find(({ words }) => words === word)?.label, thing: thing && { iri: thing.term, label: thing.label } };
    fill(lesson, wordForm(word, page, (taught) => proposal(lesson, taught, page, card.pickedFor ?? card.question), hints));
    lesson.querySelector("[type=search]").focus();
  };
  // What is picked on this card goes on from this turn, however many have come since.
  const askHere = (message, click) => outer.ask(message, { after: card.id, ...click });
  const page = { ...outer, teach, askHere };
  const shownNote = (each) =>
    !each.warning && card.understood && each.text.includes(card.understood) ? understoodNote(each.text, card, lesson, page) : note(each);
  const isRead = card.route && card.route !== "user" && ["answered", "empty", "clarify"].includes(card.status);
  const said = [
    html("p", { class: `lx-answer lx-${card.status}` }, card.answer),
    card.notes.length > 0 && html("div", { class: "lx-notes" }, card.notes.map(shownNote)),
  ];
  return [
    // Nothing stands between "Did you mean:" and its choices.
    ...(card.choices.length ? said.reverse() : said),
    questions(card.choices, { ask: askHere }),
    card.chart && chart(card.chart, page),
    card.facts ? factSheet(card.facts, page) : table && table.held * (table.columns.length - Boolean(card.figureSparql)) > 1 && resultTable(card, page),
    questions(card.suggestions, page, page.say("answer.suggestions")),
    html(
      "div",
      { class: "lx-tools" },
      hasDetails(card) && inspectorToggle(card, details, page),
      table && ["csv", "xlsx"].map((format) => downloadButton(card, format, lesson, page)),
      card.sparql && card.status === "answered" && thumb(card, lesson, page),
      isRead && thumbDown(card, lesson, page),
      card.unknownWords.map((word) => button("tool", () => teach(word), icon("book"), page.say("teaching.teach", { word }))),
      card.route && html("span", { class: "lx-route" }, `${page.say(`routes.${card.route}`)} · ${time(card, page)}`),
    ),
    lesson,
    details,
  ];
}

function note({ text, warning }) {
  return html("p", { class: warning && "lx-warning" }, warning && icon("warning"), html("span", {}, text));
}

function time({ elapsed }, { number }) {
  return elapsed < 1000 ? `${elapsed} ms` : `${number(elapsed / 1000, { maximumFractionDigits: 1 })} s`;
}

function inspectorToggle(card, details, page) {
  const runEdited = (sparql) => {
    editedFor.set(sparql.trim(), card.standAlone ?? questionOf(card));
    return page.ask(sparql);
  };
  const show = (open) => {
    toggle.setAttribute("aria-expanded", open);
    if (open && !details.firstChild) fill(details, inspector(card, { ...page, ask: runEdited }));
    details.hidden = !open;
  };
  const flip = () => {
    localStorage.setItem(INSPECTING, details.hidden);
    show(details.hidden);
    details.scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  const toggle = button("tool", flip, icon("code"), card.sparql ? "SPARQL" : page.say("inspector.details"));
  show(localStorage.getItem(INSPECTING) === "true");
  return toggle;
}

function downloadButton(card, format, place, page) {
  const save = reporting(place, page, () => download(`turns/${card.id}/${format}`));
  const node = button("tool", save, icon("download"), format.toUpperCase());
  node.title = page.say("answer.download", { format: format.toUpperCase() });
  return node;
}

function thumb(card, place, page) {
  const propose = async (question) => proposal(place, await call("POST", `turns/${card.id}/pair`, { question }), page);
  // A query that someone typed or mended needs a question that a person has checked.
  const askForQuestion = () => fill(place, questionForm(questionOf(card), page, propose)).querySelector("input").focus();
  const node = button("tool", card.standAlone ? reporting(place, page, () => propose("")) : askForQuestion, icon("thumb"));
  node.title = node.ariaLabel = page.say("teaching.right");
  return node;
}
