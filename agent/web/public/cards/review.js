// The review queue: questions that went wrong or may have, each one step from a lesson.
import { button, fill, html, icon } from "./dom.js";
import { highlighted } from "./inspector.js";
import { pairForm } from "./pair_form.js";
import { call, reporting } from "./server.js";
import { wordForm } from "./word_form.js";

export function reviewEntry(failure, page, changed) {
  const { say } = page;
  const { id, kind, times, question, understood, sparql, language } = failure;
  const [node, place] = [html("article"), html("div", { class: "lx-lesson" })];
  const act = (method, path) => reporting(node, page, () => call(method, `review/${id}${path}`).then(changed));
  const teach = (word) => () => fill(place, wordForm(word, page, changed, { language, term: failure.terms[word] }));
  const words = failure.words.split(", ").filter(Boolean);
  // An answer that someone called wrong is approved only after a look at it.
  const mayBeRight = sparql && kind !== "disliked";
  return fill(
    node,
    html("p", {}, html("span", { class: "lx-badge" }, `${times}×`), html("strong", {}, question)),
    html("small", {}, [say(`review.${kind}`), understood && say("review.understood", { understood })].filter(Boolean).join(" · ")),
    sparql && html("details", { open: kind === "model" }, html("summary", {}, "SPARQL"), highlighted(sparql)),
    html(
      "div",
      { class: "lx-row" },
      mayBeRight && button("main", act("POST", "/approval"), say("review.accept")),
      words.map((word) => button("tool", teach(word), icon("book"), say("teaching.teach", { word }))),
      !words.length && button("tool", teach(""), icon("book"), say("lessons.new_word")),
      button("tool", () => fill(place, pairForm(failure, page, changed)), icon("code"), say(sparql ? "review.correct" : "review.write")),
      button("tool", act("DELETE", ""), say("review.dismiss")),
    ),
    place,
  );
}
