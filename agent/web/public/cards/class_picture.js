// The main classes on a grid, placed so that their links are short and cross little.
import { drawing, shortened, svg } from "./dom.js";

const BOX_HEIGHT = 42;
const ROW_HEIGHT = 78;
const LETTER_WIDTH = 7.2;

export function classPicture(picture, page) {
  return drawing((width) => {
    const count = picture.classes.length;
    const columns = Math.min(count, width < 480 ? 2 : 3);
    const rows = Math.ceil(count / columns);
    const boxWidth = Math.min(156, width / columns - 44);
    const across = Math.min(280, (width - boxWidth - 2) / Math.max(1, columns - 1));
    const slots = Array.from({ length: rows * columns }, (_, slot) => ({
      x: 1 + boxWidth / 2 + (slot % columns) * across,
      y: 1 + BOX_HEIGHT / 2 + Math.floor(slot / columns) * ROW_HEIGHT,
    }));
    const places = arranged(slots, picture.links, count);
    const height = (rows - 1) * ROW_HEIGHT + BOX_HEIGHT + 2;
    const ends = (link) => [places[link.start], places[link.end]];
    const saysMore = (link) => link.name.toLowerCase() !== picture.classes[link.end].name.toLowerCase();
    return svg(
      "svg",
      { class: "lx-classes", width, height, role: "img", "aria-label": page.say("opening.picture") },
      picture.links.map((link) => arrow(...ends(link), boxWidth)),
      picture.links.filter(saysMore).map((link) => caption(link.name, ...ends(link), boxWidth)),
      picture.classes.map((kind, index) => box(kind, places[index], boxWidth, picture.sampled, page)),
    );
  });
}

function box({ name, count }, { x, y }, width, sampled, { number }) {
  const title = name[0].toUpperCase() + name.slice(1);
  return svg(
    "g",
    { transform: `translate(${x} ${y})` },
    svg("title", {}, title),
    svg("rect", { x: -width / 2, y: -BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 10 }),
    svg("text", { class: "lx-name", y: sampled ? 5 : -2 }, shortened(title, Math.floor(width / LETTER_WIDTH))),
    !sampled && svg("text", { y: 13 }, number(count)),
  );
}

function arrow(start, end, boxWidth) {
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const hidden = Math.min(boxWidth / 2 / Math.abs(dx), BOX_HEIGHT / 2 / Math.abs(dy));
  const [x, y] = [end.x - dx * hidden, end.y - dy * hidden];
  const transform = `translate(${x} ${y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  return [
    svg("line", { x1: start.x, y1: start.y, x2: x, y2: y }),
    svg("path", { d: "M0 0l-8 -3.5v7z", transform }),
  ];
}

function caption(name, start, end, boxWidth) {
  const level = start.y === end.y;
  const besideBoxes = Math.round(Math.abs(end.y - start.y) / ROW_HEIGHT) % 2 === 0;
  const room = besideBoxes ? Math.floor((Math.abs(end.x - start.x) - boxWidth) / 6.6) : 20;
  const [x, y] = [(start.x + end.x) / 2, (start.y + end.y) / 2 + (level ? -6 : 3)];
  return room > 6 && svg("text", { class: "lx-link", x, y }, shortened(name, room));
}

// Swaps two places while that helps, from several starts.
function arranged(slots, links, count) {
  let best = slots;
  for (let start = 0; start < slots.length; start++) {
    const places = [...slots.slice(start), ...slots.slice(0, start)];
    let cost = untidiness(places, links, count);
    for (let before = Infinity; cost < before; ) {
      before = cost;
      for (let a = 0; a < count; a++) {
        for (let b = a + 1; b < places.length; b++) {
          [places[a], places[b]] = [places[b], places[a]];
          const tried = untidiness(places, links, count);
          if (tried < cost) cost = tried;
          else [places[a], places[b]] = [places[b], places[a]];
        }
      }
    }
    if (cost < untidiness(best, links, count)) best = places;
  }
  return best;
}

function untidiness(places, links, count) {
  const used = places.slice(0, count);
  const lines = links.map((link) => [places[link.start], places[link.end]]);
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  const side = (a, b, c) => Math.sign(Math.round((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)));
  const parts = ([a, b], [c, d]) => side(a, b, c) * side(a, b, d) < 0;
  let cost = used.reduce((sum, place) => sum + place.y / 100, 0);
  for (const line of lines) {
    const [a, b] = line;
    const inTheWay = (c) => c !== a && c !== b && distance(a, c) + distance(c, b) < distance(a, b) + 8;
    cost += Math.abs(a.x - b.x) / 3 + Math.abs(a.y - b.y) + 1000 * used.filter(inTheWay).length;
    cost += 150 * lines.filter((other) => parts(line, other) && parts(other, line)).length;
  }
  return cost;
}
