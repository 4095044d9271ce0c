// Completions above the message box, for keyboard, mouse and touch.
import { composer, messageBox, setMessage } from "./chainlit.js";
import { fill, html } from "./dom.js";
import { call } from "./server.js";

const TYPING_PAUSE = 40;
const LONGEST = 200;

const list = html("ul", { id: "lx-completions", class: "lx-completions", role: "listbox", hidden: "" });
// A press on the list must not take the focus, which would close it, and a phone's keyboard.
list.addEventListener("mousedown", (event) => event.preventDefault());

let [offered, selected, timer, waiting] = [[], -1, undefined, false];
// The text that the list is wanted for; null while it is closed.
let wanted = null;

function show(completions) {
  [offered, selected] = [completions, -1];
  const option = (completion, n) =>
    html(
      "li",
      { id: `lx-completion-${n}`, role: "option", onclick: () => take(completion) },
      html("span", {}, completion.kind === "question" ? completion.text : completion.words),
      completion.about && html("small", {}, completion.about),
    );
  fill(list, offered.map(option));
  list.hidden = !offered.length || !messageBox();
  if (!list.hidden) document.body.append(list);
  place();
  mark();
}

function place() {
  if (list.hidden || !composer()) return;
  const { left, top, width } = composer().getBoundingClientRect();
  const room = top - visualViewport.offsetTop - 12;
  Object.assign(list.style, { left: `${left}px`, top: `${top - 6}px`, width: `${width}px`, maxHeight: `${room}px`, translate: "0 -100%" });
}

function mark() {
  [...list.children].forEach((option, n) => (option.ariaSelected = n === selected));
  list.children[selected]?.scrollIntoView({ block: "nearest" });
  const box = messageBox();
  box?.setAttribute("aria-autocomplete", "list");
  box?.setAttribute("aria-controls", list.id);
  box?.setAttribute("aria-activedescendant", list.children[selected]?.id ?? "");
}

function close() {
  wanted = null;
  clearTimeout(timer);
  show([]);
}

function take({ text, kind }) {
  setMessage(kind === "question" ? text : `${text} `);
  if (kind === "question") close();
}

// One request at a time, so that a quick typist builds no queue on the server.
async function fetchCompletions() {
  const text = wanted;
  if (waiting || text === null) return;
  waiting = true;
  const language = [...document.querySelectorAll(".lx-card[lang]")].at(-1)?.lang ?? "en";
  // Typing works without them.
  const completions = await call("POST", "completions", { text, language }).catch(() => []);
  waiting = false;
  if (wanted === text) show(completions);
  else fetchCompletions();
}

addEventListener("input", ({ target }) => {
  if (target !== messageBox()) return;
  const { value, selectionEnd } = target;
  if (!value.trim() || value.length > LONGEST || selectionEnd < value.length) return close();
  [wanted, selected] = [value, -1];
  mark();
  clearTimeout(timer);
  timer = setTimeout(fetchCompletions, TYPING_PAUSE);
});

// On the window, so that it comes before Chainlit and before the check of what is sent.
addEventListener(
  "keydown",
  (event) => {
    if (event.target !== messageBox() || event.isComposing) return;
    const { key, shiftKey } = event;
    if (key === "Escape" || (key === "Enter" && selected < 0)) return close();
    if (list.hidden || shiftKey) return;
    if (key === "ArrowDown" || key === "ArrowUp") {
      // The place before the first is the typed text itself.
      const places = offered.length + 1;
      selected = ((selected + 1 + (key === "ArrowDown" ? 1 : offered.length)) % places) - 1;
      mark();
    } else if (key === "Tab" || key === "Enter") take(offered[Math.max(selected, 0)]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

addEventListener("focusout", ({ target }) => target === messageBox() && close());
addEventListener("click", ({ target }) => wanted === null || target === messageBox() || target.closest("[role=option]") || close());
visualViewport.addEventListener("resize", place);
