// Tokens, cards and tiles. Text only ever enters the page as text nodes, never as markup.
const SVG = "http://www.w3.org/2000/svg";
const ABILITIES = { extra_turn: "again", take_token: "+1 gem", steal_token: "steal" };

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(2).filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
const div = (classes, ...children) => html("div", { class: classes }, ...children);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", role: "img", "aria-label": name };
  return svg("svg", attributes, svg("use", { href: `#icon-${name}` }));
}

function count(name, number) {
  return html("span", { class: number ? "count" : "count zero" }, icon(name), String(number));
}

const costOf = (face) => Object.entries(face.cost).map(([kind, number]) => count(kind, number));
const abilityOf = (face) => face.ability && face.ability !== "none" && (ABILITIES[face.ability] ?? face.ability);
const described = (face, classes) => ({ class: classes, title: face.text, role: "img", "aria-label": face.text, "data-id": face.id });

function card(face, flag) {
  return html("div", described(face, `card tint-${face.bonus} ${flag === "new" ? "new" : ""}`),
    flag && html("span", { class: "flag" }, flag),
    div("band", html("b", {}, face.points && String(face.points)), times(face.bonus_count ?? 1, () => icon(face.bonus))),
    div("marks", face.crowns && count("crown", face.crowns), abilityOf(face)),
    div("cost", costOf(face)));
}

function tile(face) {
  return html("div", described(face, "tile"),
    html("span", {}, html("b", {}, String(face.points)), face.points === 1 ? "pt" : "pts"),
    html("span", {}, costOf(face), abilityOf(face)));
}

function board(rows, taken) {
  const cell = (token, row, column) => {
    const mark = taken.findLast(([r, c]) => r === row && c === column);
    const shown = token ?? mark?.[2];
    const name = `${String.fromCharCode(97 + column)}${row + 1}`;
    const attributes = { class: `cell${mark ? " taken" : ""}${mark && !token ? " gone" : ""}`, title: mark ? `${name}, taken` : name };
    return html("div", attributes, shown && icon(shown));
  };
  return html("div", { class: "board", style: `grid-template-columns: repeat(${rows.length + 1}, auto)` },
    div(""), times(rows.length, (column) => div("", String.fromCharCode(97 + column))),
    rows.map((cells, row) => [div("", String(row + 1)), ...cells.map((token, column) => cell(token, row, column))]));
}
