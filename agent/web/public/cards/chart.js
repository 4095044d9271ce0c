// Columns for grouped numbers, and a line for dated ones.
import { drawing, html, shortened, svg } from "./dom.js";

const [TOP, PLOT_HEIGHT, LETTER_WIDTH] = [10, 130, 6.4];

export function chart(data, page) {
  return drawing((width) => {
    const dated = data.kind === "time";
    const points = dated ? data.points : data.points.slice(0, Math.floor((width - 60) / 24));
    const axis = valueAxis(points, width, page);
    const { marks, footHeight } = (dated ? line : columns)(points, axis, width);
    const counts = { shown: points.length, total: data.of };
    const part = points.length < data.of && `: ${page.say(`chart.${data.kind}`, counts)}`;
    const size = { width, height: TOP + PLOT_HEIGHT + footHeight };
    return html(
      "figure",
      { class: "lx-chart" },
      html("figcaption", {}, data.title, part),
      svg("svg", { ...size, role: "img", "aria-label": data.title }, axis.marks, marks),
    );
  });
}

// It always holds zero, so that heights compare truly.
function valueAxis(points, width, { number }) {
  const values = points.map((point) => point.value);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max((high - low) / 4 || 1, values.every(Number.isInteger) ? 1 : 0);
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  const first = Math.floor(low / step);
  const steps = Math.max(1, Math.ceil(high / step) - first);
  const ticks = Array.from({ length: steps + 1 }, (_, n) => (first + n) * step);
  const names = ticks.map((tick) => number(tick, { notation: "compact", maximumSignificantDigits: 3 }));
  const left = 10 + LETTER_WIDTH * Math.max(...names.map((name) => name.length));
  const y = (value) => TOP + PLOT_HEIGHT * (1 - (value / step - first) / steps);
  const marks = ticks.map((tick, n) => [
    svg("line", { x1: left, x2: width, y1: y(tick), y2: y(tick) }),
    svg("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, names[n]),
  ]);
  return { left, y, marks };
}

const tip = (point) => svg("title", {}, `${point.name}: ${point.text}`);

function columns(points, { left, y }, width) {
  const slot = (width - left) / points.length;
  const thickness = Math.min(56, slot * 0.7);
  const longest = Math.max(...points.map((point) => point.name.length));
  const slanted = longest * LETTER_WIDTH > slot - 4;
  const marks = points.map((point, n) => {
    const x = left + slot * (n + 0.5);
    const height = Math.max(1, Math.abs(y(point.value) - y(0)));
    const top = point.value < 0 ? y(0) : y(0) - height;
    const transform = `translate(${x} ${TOP + PLOT_HEIGHT + 15}) rotate(${slanted ? -35 : 0})`;
    // A slanted name must end before the left edge.
    const name = slanted ? shortened(point.name, Math.min(16, Math.floor(x / 6))) : point.name;
    return [
      svg("rect", { x: x - thickness / 2, y: top, width: thickness, height, rx: 2 }, tip(point)),
      svg("text", { transform, "text-anchor": slanted ? "end" : "middle" }, name),
    ];
  });
  return { marks, footHeight: 22 + (slanted ? 3.4 * Math.min(16, longest) : 0) };
}

function line(points, { left, y }, width) {
  const [start, end] = [points[0].time, points.at(-1).time];
  const x = (point) => left + 8 + ((width - left - 16) * (point.time - start)) / (end - start || 1);
  let free = 0;
  const names = points.map((point) => {
    const half = (point.name.length * LETTER_WIDTH) / 2;
    const middle = Math.min(Math.max(x(point), half), width - half);
    if (middle - half < free) return null;
    free = middle + half + 24;
    return svg("text", { x: middle, y: TOP + PLOT_HEIGHT + 17, "text-anchor": "middle" }, point.name);
  });
  const dots = points.map((point) => svg("circle", { cx: x(point), cy: y(point.value), r: 3 }, tip(point)));
  // A line across a missing date would claim a value for it, so uneven dates get stems.
  const gaps = points.slice(1).map((point, n) => point.time - points[n].time);
  const even = Math.max(...gaps) < 1.5 * Math.min(...gaps);
  const course = points.map((point, n) =>
    even ? `${n ? "L" : "M"}${x(point)} ${y(point.value)}` : `M${x(point)} ${y(0)}V${y(point.value)}`,
  );
  return { marks: [svg("path", { class: "lx-course", d: course.join("") }), dots, names], footHeight: 22 };
}
