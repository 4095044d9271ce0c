// Sending a message, typed or clicked, together with the turn that it goes on from.
import { beforeSending, isAnswering, messageBox, onPageChange, tellServer } from "./chainlit.js";
import { REQUEST_BYTES } from "./limits.js";
import { wordsIn } from "./words.js";

// Room for what Chainlit wraps a message in.
const ENVELOPE = 1000;
// How long the server may take to say that it has begun, in milliseconds.
const START_DELAY = 3000;

// By turn, the things of its table in the order that the reader chose.
export const sortedRows = new Map();

let sentAt = -Infinity;
const isBusy = () => isAnswering() || performance.now() - sentAt < START_DELAY;

export function cardArrived() {
  sentAt = -Infinity;
}

onPageChange(() => document.body.classList.toggle("lx-busy", isAnswering()));

export const lastTurn = () => [...document.querySelectorAll("[data-turn]")].at(-1)?.dataset.turn;

function announce(message, click = {}) {
  const after = click.after ?? lastTurn();
  tellServer({ message, rows: sortedRows.get(after) ?? [], ...click, after });
}

// False, and nothing is sent, while another question is under way.
export function ask(send, message, click) {
  if (isBusy()) return false;
  sentAt = performance.now();
  announce(message, click);
  send(message);
  return true;
}

// The server can only hang up on a message past its limit, so the page refuses it first.
beforeSending((event) => {
  const input = messageBox();
  if (new Blob([JSON.stringify(input.value)]).size + ENVELOPE <= REQUEST_BYTES) return announce(input.value);
  event.preventDefault();
  event.stopPropagation();
  input.setCustomValidity(wordsIn(navigator.language).say("notices.too_large", { limit: REQUEST_BYTES }));
  input.reportValidity();
  input.addEventListener("input", () => input.setCustomValidity(""), { once: true });
});
