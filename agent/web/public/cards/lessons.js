// All that was taught, to approve, undo and export.
import { button, fill, html, icon } from "./dom.js";
import { highlighted } from "./inspector.js";
import { download, reporting } from "./server.js";
import { fetchLessons, lessonButtons, wordForm } from "./teaching.js";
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
  const [list, form] = [html("div", { class: "lx-lessons" }), html("div", { class: "lx-lesson" })];
  const content = html("div", { class: "lx-card" });
  const dialog = html("dialog", { class: "lx-dialog", lang: page.language, "aria-label": say("lessons.title"), closedby: "any", onclose: () => dialog.remove() }, content);

  async function refresh() {
    const { user, lessons } = await fetchLessons();
    const group = (key, members) =>
      members.length > 0 &&
      html("section", {}, html("h2", {}, say(`lessons.${key}`)), members.map((lesson) => entry(lesson, user, refresh)));
    const approved = lessons.filter((lesson) => lesson.approved_by).reverse();
    fill(
      list,
      !lessons.length && html("p", {}, say("lessons.none")),
      group("waiting", lessons.filter((lesson) => !lesson.approved_by)),
      group("approved", approved),
    );
  }

  const teach = () => {
    fill(form, wordForm("", page, () => fill(form) && refresh()));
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
    list,
  );
  document.body.append(dialog);
  dialog.showModal();
  reporting(content, page, refresh)();
}

function entry(lesson, user, changed) {
  const { say, language } = page;
  const node = html("article");
  const facts = [
    lesson.language,
    say("lessons.by", { name: lesson.owner }),
    new Date(lesson.created).toLocaleDateString(language, { dateStyle: "medium" }),
    lesson.approved_by && say("lessons.approved_by", { name: lesson.approved_by }),
  ];
  const isWord = lesson.kind === "word";
  return fill(
    node,
    html("p", {}, html("strong", {}, lesson.text), isWord && [" → ", html("code", { title: lesson.target }, lesson.short)]),
    html("small", {}, facts.filter(Boolean).join(" · ")),
    // A steward should not approve a query unseen.
    !isWord && html("details", { open: !lesson.approved_by }, html("summary", {}, "SPARQL"), highlighted(lesson.target)),
    html("div", { class: "lx-row" }, lessonButtons(lesson, user, node, page, changed)),
  );
}
