// Draws each card that the server sends, and adds the lessons to Chainlit's header.
import { answerCard } from "./answer.js";
import "./composer.js";
import { fill, html } from "./dom.js";
import { lessonsButton } from "./lessons.js";
import { openingCard } from "./opening.js";
import { wordsIn } from "./words.js";

const CARDS = {
  opening: openingCard,
  answer: answerCard,
  working: (card, { say }) => html("p", { class: "lx-working", role: "status" }, say(`steps.${card.step}`)),
  notice: (card, { say }) => html("p", { class: "lx-notice" }, say(`notices.${card.notice}`), " ", card.cause),
};

const shown = new WeakMap();

window.showCard = (node, card, send) => {
  const before = shown.get(node);
  shown.set(node, { card, send });
  if (before?.card === card || (card.id && before?.card.id === card.id)) return;
  const ask = (message) => document.querySelector("#stop-button") || shown.get(node).send(message);
  node.className = `lx-card lx-${card.kind}-card`;
  node.lang = card.language;
  fill(node, CARDS[card.kind](card, { ...wordsIn(card.language), ask }));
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
  const questions = document.querySelectorAll('[data-step-type="user_message"]');
  const last = questions[questions.length - 1] ?? document.querySelector(".lx-opening-card");
  const pane = last?.closest(".overflow-y-auto");
  pane?.scrollBy(0, last.getBoundingClientRect().top - pane.getBoundingClientRect().top - 16);
}

new MutationObserver(() => {
  const help = document.querySelector("#readme-button");
  if (help && !document.querySelector("#lessons-button")) help.before(lessonsButton());
}).observe(document.body, { childList: true, subtree: true });
