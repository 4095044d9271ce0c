// Changing the reading: another sense of a matched word, or a thumbs-down.
import { button, fill, html, icon } from "./dom.js";
import { questions } from "./opening.js";
import { call, reporting } from "./server.js";

// A longer word may end otherwise in the note than it did in the question.
const SHORT_WORD = 6;

// The note "Understood as: …", in which each matched word offers its other senses.
export function understoodNote(text, card, place, page) {
  const from = text.lastIndexOf(card.understood);
  const spans = [];
  const apart = [];
  for (const mention of card.mentions.filter((each, n, all) => all.findIndex(({ words }) => words === each.words) === n)) {
    const free = (span) => span && spans.every(({ start, end }) => span.end <= start || end <= span.start);
    const span = [mention.words, mention.label].map((words) => wordsAt(text, words, from)).find(free);
    if (span) spans.push({ ...span, mention });
    else apart.push(mention);
  }
  const word = (shown, { words }) => {
    const node = button("word", reporting(place, page, () => offer(card, words, place, page)), shown);
    node.title = page.say("readings.change", { words });
    return node;
  };
  let at = 0;
  const parts = spans
    .sort((a, b) => a.start - b.start)
    .map(({ start, end, mention }) => [text.slice(at, start), word(text.slice(start, (at = end)), mention)]);
  return html("p", {}, parts, text.slice(at), apart.map((mention) => [" · ", word(mention.words, mention)]));
}

// Where the words stand, with any ending.
function wordsAt(text, words, from) {
  const stem = words.length > SHORT_WORD ? words.slice(0, -2) : words;
  const escaped = stem.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const found = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}\\p{L}*`, "iu").exec(text.slice(from));
  return found && { start: from + found.index, end: from + found.index + found[0].length };
}

export function thumbDown(card, place, page) {
  const dislike = reporting(place, page, async () => {
    await call("POST", `turns/${card.id}/dislike`);
    node.ariaPressed = true;
    await offer(card, "", place, page);
  });
  const node = button("tool", dislike, icon("thumb"));
  node.classList.add("lx-disliked");
  node.title = node.ariaLabel = page.say("readings.wrong");
  return node;
}

async function offer(card, words, place, page) {
  const { say } = page;
  const { readings, model } = await call("GET", `turns/${card.id}/readings?${new URLSearchParams({ words })}`);
  const ask = (message) => page.ask(message, { after: card.id, other_reading_of: words });
  const askModel = () => page.ask(card.pickedFor ?? card.standAlone ?? card.question, { after: card.id, by_model: true });
  fill(
    place,
    !words && html("p", { role: "status" }, say("readings.noted")),
    questions(readings, { ask }, say(words ? "readings.senses" : "readings.others", { words })) ??
      html("p", {}, say(words ? "readings.no_senses" : "readings.no_others", { words })),
    html(
      "div",
      { class: "lx-row" },
      model && button("question", askModel, say("readings.model")),
      words && button("tool", () => page.teach(words), icon("book"), say("teaching.teach", { word: words })),
    ),
  );
  place.scrollIntoView({ block: "nearest", behavior: "smooth" });
}
