// Draws each card that the server sends, and adds the lessons to Chainlit's header.
import { answerCard } from "./answer.js";
import { chatWasMissing, helpButton, lastQuestion, onPageChange, paneOf } from "./chainlit.js";
import { ask, cardArrived } from "./composer.js";
import { button, fill, html } from "./dom.js";
import { lessonsButton } from "./lessons.js";
import { openingCard } from "./opening.js";
import "./typeahead.js";
import { wordsIn } from "./words.js";

let missing = chatWasMissing;

const CARDS = {
  opening: (card, page) => {
    const notice = missing && html("p", { class: "lx-warning", role: "alert" }, page.say("notices.no_such_chat"));
    missing = false;
    return [notice, openingCard(card, page)];
  },
  answer: answerCard,
  working: (card, { say }) => html("p", { class: "lx-working", role: "status" }, say(`steps.${card.step}`)),
  notice: ({ notice, cause, question }, { say, ask }) => [
    html("p", { class: "lx-notice" }, say(`notices.${notice}`), " ", cause),
    question && html("div", { class: "lx-row" }, button("question", () => ask(question), say("teaching.again"))),
  ],
};

const shown = new WeakMap();

window.showCard = (node, card, send) => {
  const before = shown.get(node);
  shown.set(node, { card, send });
  if (before?.card === card || (card.id && before?.card.id === card.id)) return;
  const words = wordsIn(card.language ?? navigator.language);
  node.className = `lx-card lx-${card.kind}-card`;
  node.lang = words.language;
  if (card.id) node.dataset.turn = card.id;
  cardArrived();
  fill(node, CARDS[card.kind](card, { ...words, ask: (message, click) => ask(shown.get(node).send, message, click) }));
  following = true;
  growth.observe(node);
  setTimeout(showLastQuestion, 60);
};

// Drawings get their height a moment after their card. The reader's own scrolling wins.
let following = false;
const growth = new ResizeObserver(() => following && showLastQuestion());
for (const event of ["pointerdown", "wheel", "keydown"]) {
  addEventListener(event, () => (following = false), { capture: true, passive: true });
}

// A long answer is read from its top, so its question goes to the top of the window.
function showLastQuestion() {
  const last = lastQuestion() ?? document.querySelector(".lx-opening-card");
  const pane = last && paneOf(last);
  pane?.scrollBy(0, last.getBoundingClientRect().top - pane.getBoundingClientRect().top - 16);
}

onPageChange(() => document.querySelector("#lessons-button") || helpButton()?.before(lessonsButton()));
