// Making elements. Text only ever enters the page as text nodes, never as markup.
const SVG = "http://www.w3.org/2000/svg";
const byId = (id) => document.getElementById(id);
const FACES = byId("faces").content.children;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(2).filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
const div = (classes, ...children) => html("div", { class: classes }, ...children);
const put = (id, ...children) => byId(id).replaceChildren(...children.flat(2).filter(Boolean));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const seatStyle = (seat) => `--seat: var(--seat-${seat})`;

function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", role: "img", "aria-label": name };
  return svg("svg", attributes, svg("use", { href: `#splendor-${name}` }));
}

// A card, noble or royal, by its place among the page's faces.
function piece(face, flag) {
  const drawn = FACES[face].cloneNode(true);
  if (flag) {
    drawn.classList.add(flag);
    drawn.append(html("span", { class: "flag" }, flag));
  }
  return drawn;
}

// A blind reserve that the record never names.
const faceDown = (level) => div("card blind", div("band", `Level ${level}`), html("span", { class: "flag" }, "unknown"));
