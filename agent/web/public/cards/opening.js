import { classPicture } from "./class_picture.js";
import { button, html } from "./dom.js";

export function openingCard(card, page) {
  return [
    html("h1", {}, card.title),
    html("p", {}, card.introduction),
    card.picture.classes.length > 0 && classPicture(card.picture, page),
    questions(card.starters, page, page.say("opening.starters")),
  ];
}

// Messages that one click sends.
export function questions(messages, { ask }, heading) {
  if (!messages.length) return null;
  const buttons = messages.map((message) => button("question", () => ask(message), message));
  return html("div", {}, heading && html("h2", {}, heading), html("div", { class: "lx-row" }, buttons));
}
