// Dialogs that ask what is on a real table. `components` lists all that the game's box holds.
const LETTERS = {{ letters | tojson }};
const idOf = (spot) => Number(spot.split(":")[1]);
const kindOf = (spot) => spot.split(":")[0];
const gemButton = (kind, click, attributes = {}, count) => button([icon(kind), count !== undefined && html("small", {}, String(count))], click,
  { class: "gem", title: kind, "data-key": LETTERS[kind]?.toLowerCase(), ...attributes });
const pieceButton = (box, spot, click) => button(face(box, spot), click, { class: "piece" });

// A token's letter presses the button that shows it.
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  const within = byId("dialog").open ? byId("dialog") : byId("dock");
  all("[data-key]", within).find((each) => each.dataset.key === event.key.toLowerCase())?.click();
});

// Gives the spot of one of these cards, or the value of one of the `others`. They are shown all at
// once, so one tap can be enough, and a tap on a colour leaves only a few.
function askCard({ box, cards }, title, spots, others = [], filter = {}) {
  const bonuses = [...box.tokens, "joker", "copy", "none"];
  const sorted = spots.toSorted((one, other) => cards[one].points - cards[other].points);
  const decks = [...new Set(spots.map((spot) => cards[spot].deck))].sort();
  filter.deck = decks.includes(filter.deck) ? filter.deck : decks[0];
  filter.bonus = null;
  return ask(title, (answer) => {
    const grid = div("grid"), filters = div("filters");
    const draw = (changes) => {
      Object.assign(filter, changes);
      const inDeck = sorted.filter((spot) => cards[spot].deck === filter.deck), ofBonus = (bonus) => inDeck.filter((spot) => cards[spot].bonus === bonus);
      const present = bonuses.filter((bonus) => ofBonus(bonus).length);
      grid.replaceChildren(...(filter.bonus ? [filter.bonus] : present).map((bonus) => div("group", ofBonus(bonus).map((spot) => pieceButton(box, spot, () => answer(spot))))));
      const chip = (bonus) => gemButton({ copy: "joker", none: "gold" }[bonus] ?? bonus, () => draw({ bonus: filter.bonus === bonus ? null : bonus }), { "aria-pressed": String(filter.bonus === bonus) });
      const tab = (deck) => button(capital(deckName(deck)), () => draw({ deck, bonus: null }), { "aria-pressed": String(filter.deck === deck) });
      filters.replaceChildren(div("", decks.length > 1 && decks.map(tab)), div("", present.map(chip)));
      if (changes) grid.querySelector("button")?.focus({ focusVisible: false });
    };
    draw();
    return [grid, filters, div("others", others.map(([label, value]) => button(label, () => answer(value))))];
  });
}

const askTile = ({ box }, title, spots, others = []) => ask(title, (answer) => [
  div("grid", div("group", spots.map((spot) => pieceButton(box, spot, () => answer(spot))))),
  div("others", others.map(([label, value]) => button(label, () => answer(value))))]);

// Asks for the token of each cell in `order`, from those in `bag`. Gives them as a list.
function askTokens(title, cells, order, bag, mayBeEmpty = false) {
  return ask(title, (answer) => {
    const named = [], view = div("tokens");
    const left = (kind) => bag[kind] - named.filter((each) => each === kind).length;
    const add = (kind) => {
      named.push(kind);
      const kinds = Object.keys(bag).filter(left);
      if (named.length === order.length) answer(named);
      else if (kinds.length === 1 && !mayBeEmpty && sum(bag) === order.length) add(kinds[0]);
      else draw();
    };
    const draw = () => {
      const drawn = board(cells.map((token, cell) => (order.includes(cell) ? named[order.indexOf(cell)] ?? null : token)));
      drawn.querySelector(`[data-spot="cell:${order[named.length]}"]`).classList.add("advised");
      view.replaceChildren(drawn, div("filters", div("", Object.keys(bag).map((kind) => gemButton(kind, () => add(kind), { disabled: !left(kind) && "" }, left(kind))))),
        div("others", mayBeEmpty && button("Empty", () => add(null), { "data-key": "." }),
          button("Back", () => draw(named.pop()), { disabled: !named.length && "", "data-key": "backspace" })));
    };
    draw();
    return view;
  });
}

// Makes things on the table act as buttons, for a finger or a keyboard.
function makeTappable(elements, tap) {
  for (const each of elements) {
    each.classList.add("tappable");
    each.tabIndex = 0;
    each.setAttribute("role", "button");
    each.onclick = () => tap(each.dataset.spot);
    each.onkeydown = (event) => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      event.stopPropagation();
      tap(each.dataset.spot, event.key === "Enter");
    };
  }
}

// The arrow keys go to the nearest thing that can be pressed in their direction.
addEventListener("keydown", (event) => {
  const [right, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  if (right === undefined || event.altKey || event.target.matches("input, select")) return;
  const targets = all(byId("dialog").open ? "#dialog button:enabled" : ".tappable, #choices :is(button, a)");
  const centre = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = centre(document.activeElement);
  const distance = (element) => {
    const [across, below] = [centre(element)[0] - x, centre(element)[1] - y], ahead = across * right + below * down;
    return ahead > 8 ? ahead + 2 * Math.abs(across * down + below * right) : Infinity;
  };
  const nearest = targets.includes(document.activeElement) ? targets.filter((each) => distance(each) < Infinity).sort((one, other) => distance(one) - distance(other)) : targets;
  nearest[0]?.focus();
  event.preventDefault();
});
