// How a lesson stands, and what can be done with it.
import { button, fill, html } from "./dom.js";
import { call, reporting } from "./server.js";

// Whatever shows a lesson listens for this event, so that it never goes stale.
export async function fetchLessons() {
  const state = await call("GET", "lessons");
  dispatchEvent(new CustomEvent("lessons", { detail: state }));
  return state;
}

// Another tab or another person may have changed them.
addEventListener("focus", () => document.querySelector("#lessons-button") && fetchLessons().catch(() => {}));

// The buttons that `user` has for a lesson.
export function lessonButtons(lesson, user, place, page) {
  const action = (kind, key, method, path = "") => {
    const act = () => call(method, `lessons/${lesson.id}${path}`).finally(fetchLessons);
    return button(kind, reporting(place, page, act), page.say(`teaching.${key}`));
  };
  const own = lesson.owner === user.name;
  const mayChange = user.steward || (own && !lesson.approved_by);
  if (lesson.removed) return [mayChange && action("tool", "restore", "POST", "/restoration")];
  return [
    user.steward && (!lesson.approved_by || lesson.overridden) && action("main", "approve", "POST", "/approval"),
    mayChange && action("tool", lesson.approved_by ? "undo" : own ? "withdraw" : "reject", "DELETE"),
  ];
}

// A taught word's kind, and a question that uses it, with the answer.
export function sampleOf({ kind, question, answer }, { say }) {
  return html(
    "div",
    { class: "lx-sample" },
    html("small", {}, say(`word_kinds.${kind}`)),
    question ? [html("p", {}, html("em", {}, question)), html("p", {}, answer)] : html("p", {}, say("teaching.no_sample")),
  );
}

const samples = new Map();

// For a word that waits for approval.
export function awaitedSample(lesson, page) {
  if (lesson.kind !== "word" || lesson.approved_by || lesson.removed) return null;
  const node = html("div");
  if (!samples.has(lesson.id)) samples.set(lesson.id, call("GET", `lessons/${lesson.id}/sample`));
  reporting(node, page, async () => fill(node, sampleOf(await samples.get(lesson.id), page)))();
  return node;
}

const boxes = new WeakMap();

addEventListener("lessons", ({ detail }) => {
  for (const box of document.querySelectorAll(".lx-standing")) boxes.get(box)(detail);
});

// Shows in `place` how a lesson stands. Once it is approved, `question` can be asked again.
export async function proposal(place, { id }, page, question) {
  const box = html("div", { class: "lx-form lx-standing" });
  let drawn;
  boxes.set(box, ({ user, lessons, removed }) => {
    const lesson = [...lessons, ...removed].find((each) => each.id === id);
    // Drawing anew would take a button from under a click.
    if (drawn === (drawn = JSON.stringify(lesson ?? null))) return;
    if (!lesson) return fill(place);
    const state = lesson.removed ? "removed" : lesson.overridden ? "overridden" : lesson.approved_by ? "learned" : "proposed";
    const again = state === "learned" && question && button("main", () => page.ask(question), page.say("teaching.again"));
    fill(
      box,
      html("p", { role: "status" }, page.say(`teaching.${state}`, lesson)),
      awaitedSample(lesson, page),
      html("div", { class: "lx-row" }, again, lessonButtons(lesson, user, box, page)),
    );
  });
  fill(place, box);
  await fetchLessons();
  place.scrollIntoView({ block: "nearest", behavior: "smooth" });
}
