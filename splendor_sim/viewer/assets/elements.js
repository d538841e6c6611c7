// Making elements. What users have written only ever enters the page as text, never as markup.
const SVG = "http://www.w3.org/2000/svg";
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const DATA = JSON.parse(byId("data").textContent);

// An attribute that is a function listens for that event. One that is null or false is left out.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null && value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(3).filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
const div = (classes, ...children) => html("div", { class: classes }, ...children);
const span = (classes, ...children) => html("span", { class: classes }, ...children);
const button = (label, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, label);
const put = (id, ...children) => byId(id).replaceChildren(...children.flat(3).filter(Boolean));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const sum = (counts) => Object.values(counts).reduce((total, number) => total + number, 0);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const percent = (rate) => `${Math.round(100 * rate)}%`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const sentence = (text) => capital(text).replace(/\.?$/, ".");
const seatStyle = (seat) => `--seat: var(--seat-${seat})`;

function icon(name, label = name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", ...(label ? { role: "img", "aria-label": label } : { "aria-hidden": true }) };
  return svg("svg", attributes, svg("use", { href: `#splendor-${name}` }));
}

// A number inside the shape of its colour.
const pip = (kind, number) => span(`pip pip-${kind}`, icon(`bare-${kind}`, kind), html("b", {}, String(number)));

// A card or tile. Its face is markup from pieces.html, in which names are already escaped.
function face(box, spot) {
  const holder = document.createElement("template");
  holder.innerHTML = box.faces[spot];
  return holder.content.firstElementChild;
}
const piece = (box, spot) => filled(face(box, spot), { "data-spot": spot }, []);
const flagged = (drawn, flag) => filled(drawn, {}, [flag && span("flag", flag)]);

const deckName = (deck) => `${deck > 2 ? "Orient " : ""}level ${(deck % 3) + 1}`;
const numeral = (deck) => html("b", {}, "I".repeat((deck % 3) + 1));

// The back of a card of one deck.
function faceDown(deck, spot) {
  const text = `a face-down card of ${deckName(deck)}`;
  return html("div", { class: `card back deck-${deck}`, role: "img", title: text, "aria-label": text, "data-spot": spot }, numeral(deck));
}

const atSpots = (spots) => all("[data-spot]").filter((each) => spots.includes(each.dataset.spot));

// Gives a class to the things at some spots, and to no others.
function mark(name, spots) {
  for (const each of all("[data-spot]")) each.classList.toggle(name, spots.includes(each.dataset.spot));
}
