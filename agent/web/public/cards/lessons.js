// What waits for review, and all that was taught, to approve, undo and export.
import { button, fill, html, icon } from "./dom.js";
import { highlighted } from "./inspector.js";
import { reviewEntry } from "./review.js";
import { call, download, reporting } from "./server.js";
import { awaitedSample, fetchLessons, lessonButtons } from "./teaching.js";
import { wordForm } from "./word_form.js";
import { wordsIn } from "./words.js";

let page = wordsIn(navigator.language);
const toggle = html("button", { id: "lessons-button", type: "button", onclick: openLessons });

addEventListener("lessons", ({ detail: { user, local, language, lessons } }) => {
  document.body.classList.toggle("lx-local", local);
  page = wordsIn(language ?? navigator.language);
  label(user.steward ? lessons.filter((lesson) => !lesson.approved_by).length : 0);
});

function label(waiting) {
  return fill(toggle, page.say("lessons.title"), waiting && html("span", { class: "lx-badge" }, String(waiting)));
}

export function lessonsButton() {
  // Without the count, the button still works.
  fetchLessons().catch(() => {});
  return label(0);
}

function openLessons() {
  const { say } = page;
  const [waiting, queue, taught] = [0, 1, 2].map(() => html("div", { class: "lx-lessons" }));
  const form = html("div", { class: "lx-lesson" });
  const content = html("div", { class: "lx-card" });
  const closed = new AbortController();
  const onclose = () => {
    closed.abort();
    dialog.remove();
  };
  const dialog = html("dialog", { class: "lx-dialog", lang: page.language, "aria-label": say("lessons.title"), closedby: "any", onclose }, content);
  const section = (key, entries, ...rest) => entries.length > 0 && html("section", { class: `lx-${key}` }, html("h2", {}, say(`lessons.${key}`)), entries, rest);

  async function showQueue() {
    const { questions, more } = await call("GET", "review");
    const entries = questions.map((failure) => reviewEntry(failure, page, () => fetchLessons().then(showQueue)));
    fill(queue, section("review", entries, more && html("small", {}, say("lessons.more_to_review"))));
  }

  let drawn;
  function show({ detail: { user, lessons, removed } }) {
    // Drawing anew would take a button from under a click.
    if (drawn === (drawn = JSON.stringify([lessons, removed]))) return;
    const entries = (members) => members.map((lesson) => entry(lesson, user));
    fill(waiting, section("waiting", entries(lessons.filter((lesson) => !lesson.approved_by))));
    fill(
      taught,
      !lessons.length && html("p", {}, say("lessons.none")),
      section("approved", entries(lessons.filter((lesson) => lesson.approved_by).reverse())),
      section("removed", entries([...removed].sort((a, b) => b.removed.localeCompare(a.removed)))),
    );
    if (user.steward) reporting(content, page, showQueue)();
  }
  addEventListener("lessons", show, { signal: closed.signal });

  const teach = () => {
    fill(form, wordForm("", page, () => fill(form) && fetchLessons()));
    form.querySelector("input").focus();
  };
  const exported = (key, name) =>
    button("tool", reporting(content, page, () => download(`export/${name}`)), icon("download"), say(`lessons.${key}`));
  const close = button("tool", () => dialog.close(), icon("close"));
  close.ariaLabel = say("lessons.close");
  fill(
    content,
    html("header", {}, html("h1", {}, say("lessons.title")), close),
    html(
      "div",
      { class: "lx-tools" },
      button("tool", teach, icon("book"), say("lessons.new_word")),
      exported("export_pairs", "pairs.jsonl"),
      exported("export_words", "words.csv"),
    ),
    form,
    waiting,
    queue,
    taught,
  );
  document.body.append(dialog);
  dialog.showModal();
  reporting(content, page, fetchLessons)();
}

function entry(lesson, user) {
  const { say, language } = page;
  const node = html("article");
  const facts = [
    lesson.language,
    lesson.details.word_kind && lesson.approved_by && say(`word_kinds.${lesson.details.word_kind}`),
    say("lessons.by", { name: lesson.owner }),
    new Date(lesson.created).toLocaleDateString(language, { dateStyle: "medium" }),
    lesson.approved_by && say("lessons.approved_by", { name: lesson.approved_by }),
  ];
  const isWord = lesson.kind === "word";
  return fill(
    node,
    html("p", {}, html("strong", {}, lesson.text), isWord && [" → ", html("code", { title: lesson.target }, lesson.short)]),
    html("small", {}, facts.filter(Boolean).join(" · ")),
    lesson.overridden && html("p", { class: "lx-warning" }, say("teaching.overridden", lesson)),
    awaitedSample(lesson, page),
    // A steward should not approve a query unseen.
    !isWord && html("details", { open: !lesson.approved_by && !lesson.removed }, html("summary", {}, "SPARQL"), highlighted(lesson.target)),
    html("div", { class: "lx-row" }, lessonButtons(lesson, user, node, page)),
  );
}
