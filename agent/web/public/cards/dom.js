// Building nodes. A string only ever becomes a text node or an attribute's value.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null && value !== false) node.setAttribute(name, value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// The second click of a double click would act twice, or on whatever button has moved under it.
const once = (listener) => (event) => event.detail > 1 || listener(event);

export function button(kind, onclick, ...children) {
  return html("button", { type: "button", class: `lx-${kind}`, onclick: kind === "sort" ? onclick : once(onclick) }, children);
}

export function form(submit) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit({ currentTarget: event.submitter });
  };
  return html("form", { class: "lx-form", onsubmit });
}

export const field = (name, control) => html("label", {}, name, control);

const ICONS = {
  book: "M5 19V6a2 2 0 0 1 2-2h12v13H7a2 2 0 0 0 0 4h12M9 8h6",
  close: "M6 6l12 12M18 6L6 18",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  outside: "M8 16l9-9M9 7h8v8",
  thumb: "M3 11h4v10H3zM7 11l4-8c2 0 3 1 3 3l-1 4h6c1 0 2 1 2 2l-2 7c0 1-1 2-2 2H7",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.1",
};

export function icon(name) {
  const attributes = { class: "lx-icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export function shortened(text, length) {
  return text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text;
}

// A drawing that is made again whenever its width changes, so that its text keeps its size.
export function drawing(draw) {
  const node = html("div", { class: "lx-drawing" });
  let width = 0;
  new ResizeObserver(() => {
    if (!node.clientWidth || node.clientWidth === width) return;
    width = node.clientWidth;
    requestAnimationFrame(() => fill(node, draw(width)));
  }).observe(node);
  return node;
}
