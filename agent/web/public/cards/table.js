// A sortable table. It comes with its first rows, and fetches the rest when they are wanted.
import { sortedRows } from "./composer.js";
import { button, fill, html, icon } from "./dom.js";
import { call, reporting } from "./server.js";

const FIRST_PAGE = 10;
const ROWS_REFERRED_TO = 200;
// Hosts that RFC 2606 reserves, where a link would lead nowhere.
const NOWHERE = /^https?:\/\/([^/]*\.)?(example(\.(org|com|net))?|invalid|test)(\/|$)/i;

export function resultTable({ id, table }, page) {
  const { columns, held, total } = table;
  const least = held <= FIRST_PAGE + 2 ? table.rows.length : FIRST_PAGE;
  const node = html("div", { class: "lx-table" });
  const [body, footer] = [html("tbody"), html("div", { class: "lx-tools" })];
  let [rows, shown, order] = [table.rows, least, null];

  const change = (next) =>
    reporting(node, page, async () => {
      const wanted = { shown, order, ...next() };
      if (rows.length < held && (wanted.order || wanted.shown > rows.length)) {
        rows = await call("GET", `turns/${id}/rows`);
      }
      ({ shown, order } = wanted);
      draw();
    });

  const heads = columns.map(({ title, kind }, column) => {
    // Numbers start with the largest; a third click brings back the query's own order.
    const first = kind === "number" ? -1 : 1;
    const sort = change(() => {
      if (order?.column !== column) return { order: { column, sign: first } };
      return { order: order.sign === first ? { column, sign: -first } : null };
    });
    return html("th", { scope: "col", class: `lx-${kind}` }, button("sort", sort, title));
  });

  function draw() {
    const sorted = order ? [...rows].sort(comparing(order, page.language)) : rows;
    // "The first one" is the first on the screen.
    const things = columns.findIndex((_, at) => rows.some((row) => row[at].iri));
    const iris = order ? sorted.map((row) => row[things]?.iri).filter(Boolean) : [];
    sortedRows.set(id, [...new Set(iris)].slice(0, ROWS_REFERRED_TO));
    const line = (row) => row.map((cell, at) => html("td", { class: `lx-${columns[at].kind}` }, content(cell, page)));
    fill(body, sorted.slice(0, shown).map((row) => html("tr", {}, line(row))));
    heads.forEach((head, column) => {
      head.ariaSort = order?.column !== column ? "none" : order.sign > 0 ? "ascending" : "descending";
    });
    const counts = { shown, held, total };
    const key = total === null ? "unknown_total" : shown < total ? "some" : "all";
    const partly = order && total !== held && `, ${page.say("table.sorted_part", counts)}`;
    fill(
      footer,
      html("span", { class: "lx-count" }, page.say(`table.${key}`, counts), partly),
      shown < held && button("tool", change(() => ({ shown: Math.min(held, shown * 5) })), page.say("table.more")),
      shown > least && button("tool", change(() => ({ shown: least })), page.say("table.fewer")),
    );
  }

  draw();
  const grid = html("table", {}, html("thead", {}, html("tr", {}, heads)), body);
  return fill(node, html("div", { class: "lx-scroll" }, grid), least !== total && footer);
}

export function factSheet(facts, page) {
  const lines = facts.map(({ name, values, more, askable }) => {
    const rest = more === null ? "…" : more && page.say("table.others", { more });
    const parts = [...values.map((cell) => content(cell, page)), rest && askable ? button("rest", () => page.ask(name), rest) : rest];
    const listed = parts.filter(Boolean).map((part, n) => [n && ", ", part]);
    return html("tr", {}, html("td", { class: "lx-fact" }, name), html("td", {}, listed));
  });
  return lines.length && html("div", { class: "lx-table" }, html("div", { class: "lx-scroll lx-facts" }, html("table", {}, lines)));
}

// Empty cells come last in either direction, and numbers and dates before text.
function comparing({ column, sign }, language) {
  const collator = new Intl.Collator(language, { numeric: true });
  const group = (cell) => (!cell.text ? 2 : cell.rank === undefined ? 1 : 0);
  return (one, other) => {
    const [a, b] = [one[column], other[column]];
    return group(a) - group(b) || sign * (group(a) ? collator.compare(a.text, b.text) : a.rank - b.rank);
  };
}

// A name links to its IRI. Where the IRI has no page to open, it asks about the thing.
function content({ text, iri, link }, { say, askHere }) {
  if (link && !NOWHERE.test(link)) {
    const title = say("answer.open", { address: link });
    return html("a", { href: link, title, target: "_blank", rel: "noopener noreferrer" }, text, icon("outside"));
  }
  if (!iri) return text;
  const question = say("answer.about", { name: text });
  const onclick = (event) => {
    event.preventDefault();
    askHere(question, { thing: iri });
  };
  return html("a", { href: link ?? "#", title: `${question}\n${iri}`, onclick }, text);
}
