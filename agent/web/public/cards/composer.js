// The server can only hang up on a message past its limit, so the page refuses it first.
import { REQUEST_BYTES } from "./limits.js";
import { wordsIn } from "./words.js";

// Room for what Chainlit wraps a message in.
const ENVELOPE = 1000;

function refuseIfTooLarge(event) {
  const input = document.querySelector("#chat-input");
  if (new Blob([JSON.stringify(input.value)]).size + ENVELOPE <= REQUEST_BYTES) return;
  event.preventDefault();
  event.stopPropagation();
  input.setCustomValidity(wordsIn(navigator.language).say("notices.too_large", { limit: REQUEST_BYTES }));
  input.reportValidity();
  input.addEventListener("input", () => input.setCustomValidity(""), { once: true });
}

const sends = ({ key, shiftKey, target }) => key === "Enter" && !shiftKey && target.id === "chat-input";
addEventListener("keydown", (event) => sends(event) && refuseIfTooLarge(event), true);
addEventListener("click", (event) => event.target.closest("#chat-submit") && refuseIfTooLarge(event), true);
