// Forms that tie a question to a query.
import { button, field, fill, form, html } from "./dom.js";
import { call, reporting } from "./server.js";

// For a query that has run.
export function questionForm(value, page, propose) {
  const question = html("input", { type: "text", value, required: "" });
  const send = html("button", { class: "lx-main" }, page.say("teaching.propose"));
  const node = form((event) => reporting(node, page, () => propose(question.value))(event));
  return fill(node, field(page.say("teaching.question"), question), html("div", {}, send));
}

// For a question of the review queue. Its query is shown with its answer before it is approved.
export function pairForm({ question: asked, language, sparql }, page, approved) {
  const { say } = page;
  const question = html("input", { type: "text", value: asked, required: "" });
  const outcome = html("div", { class: "lx-form" });
  const editor = html("textarea", { class: "lx-sparql", rows: 8, spellcheck: "false", required: "", oninput: () => fill(outcome) }, sparql);
  const approve = async () => {
    const lesson = await call("POST", "pairs", { question: question.value, sparql: editor.value, language });
    await call("POST", `lessons/${lesson.id}/approval`);
    await approved();
  };
  const run = async () => {
    const { ran, answer } = await call("POST", "trials", { sparql: editor.value, language });
    const approval = ran && html("div", {}, button("main", reporting(node, page, approve), say("teaching.approve")));
    fill(outcome, html("p", { class: ran ? "lx-sample" : "lx-problem" }, answer), approval);
  };
  const node = form((event) => reporting(node, page, run)(event));
  const send = html("button", { class: "lx-main" }, say("inspector.run"));
  return fill(node, field(say("teaching.question"), question), field("SPARQL", editor), html("div", {}, send), outcome);
}
