// Setting up a real game: the person is asked for each thing on the table, and can then change any.
// The address has the settings of a new game, or the number of one whose set-up is to be mended.
const asked = JSON.parse(decodeURIComponent(location.hash.slice(1)) || "null");
let components, names, seat, version, table;
const SKIP = [["Leave it empty", null]];

const isPrize = (spot) => kindOf(spot) === components.prize; // Everybody can have each post.
const held = () => table.hands.flatMap((hand) => [...hand.cards.map(([spot]) => spot), ...hand.reserved.map(([, spot]) => spot), ...hand.tiles.filter(isPrize)]);
const unused = (spots) => spots.filter((spot) => ![...table.market.flat(), ...table.tiles.map((tile) => tile.spot), ...held()].includes(spot));
const unusedCards = (deck) => unused(Object.keys(components.cards).filter((spot) => deck === undefined || components.cards[spot].deck === deck));
const isMidway = () => table.hands.length > 0;
const tilesInView = () => table.tiles.map(({ spot }) => spot).filter((spot) => !spot || !held().includes(spot));

// Each of these gives false if the person closes the dialog.
async function askSlot(deck, index) {
  const title = `${capital(deckName(deck))}: card ${index + 1} of ${table.market[deck].length}`;
  const spot = await askCard(components, title, unusedCards(deck), isMidway() ? SKIP : []);
  if (spot !== undefined) table.market[deck][index] = spot;
  return spot !== undefined;
}

async function askPlace(tile) {
  const same = table.tiles.filter(({ kind }) => kind === tile.kind), title = `${capital(tile.kind)} ${same.indexOf(tile) + 1} of ${same.length}`;
  const spot = await askTile(components, title, unused(components.tiles[tile.kind].all), isMidway() && tile.kind === components.prize ? [["A player has it", null]] : []);
  if (spot !== undefined) tile.spot = spot;
  return spot !== undefined;
}

async function askCells(order) {
  const left = (kind) => components.stock[kind] - table.board.filter((token, cell) => token === kind && !order.includes(cell)).length;
  // One cell may be given any token, so that two which were mixed up can be put right.
  const bag = Object.fromEntries(components.box.tokens.map((kind) => [kind, order.length > 1 ? left(kind) : Math.max(left(kind), 1)]));
  const tokens = await askTokens("Which token is on the marked cell?", table.board, order, bag, isMidway() || order.length === 1);
  tokens?.forEach((token, nth) => (table.board[order[nth]] = token));
  return Boolean(tokens);
}

async function askTheRest() {
  const questions = [
    ...table.tiles.map((tile) => !tile.spot && (() => askPlace(tile))),
    ...[2, 5, 1, 4, 0, 3].flatMap((deck) => table.market[deck]?.map((spot, index) => !spot && (() => askSlot(deck, index)))),
    table.board.length > 0 && !table.board.some(Boolean) && (() => askCells([...table.board.keys()])),
  ];
  for (const question of questions.filter(Boolean)) {
    if (!(await question())) break;
    draw();
  }
}

async function tap(spot) {
  const [kind, first, second] = spot.split(":"), deck = components.cards[spot]?.deck;
  if (kind === "cell") await askCells([Number(first)]);
  else if (kind === "slot") await askSlot(Number(first), Number(second));
  else if (kind === "card") await askSlot(deck, table.market[deck].indexOf(spot));
  else await askPlace(kind === "tile" ? table.tiles[first] : table.tiles.find((tile) => tile.spot === spot));
  draw();
}

async function addCards(hand, name) {
  for (const filter = {}; ;) {
    const spot = await askCard(components, `${name} has ${counted(hand.cards.length, "card")}. Which other?`, unusedCards(), [["That is all", null]], filter);
    if (!spot) return;
    const { bonus, needsColour } = components.cards[spot], colours = components.box.tokens.slice(0, 5);
    const ways = [false, ...(components.copiesDoubles ? [true] : [])].flatMap((isDouble) =>
      colours.map((each) => [[icon(each, null), isDouble ? `double ${each}` : each], [each, isDouble]]));
    const given = needsColour ? await askWhich("Which colour was it given?", ways) : [bonus, false];
    if (given) hand.cards.push([spot, ...given]);
    draw();
  }
}

async function addReserved(hand, isOwn) {
  const backs = isOwn ? [] : table.market.map((_, deck) => [`Face down, ${deckName(deck)}`, deck]);
  const found = await askCard(components, "Which card is reserved?", unusedCards(), backs);
  if (found !== undefined) hand.reserved.push(typeof found === "number" ? [found, null, true] : [components.cards[found].deck, found, false]);
}

async function addTile(hand, kind) {
  const { all: every, isFixed } = components.tiles[kind];
  const spot = await askTile(components, `Which ${kind}?`, isFixed ? every.filter((each) => ![...held(), ...hand.tiles].includes(each)) : unused(every));
  if (spot) hand.tiles.push(spot);
}

async function addStronghold(hand) {
  const spot = await askTile(components, "Which card has the stronghold?", table.market.flat().filter(Boolean));
  if (spot) hand.strongholds.push(spot);
}

function handPanel(hand, each) {
  const { box } = components, then = (act) => async () => draw(await act());
  const stepper = (picture, counts, key) => {
    const step = (by, label) => button(by > 0 ? "+" : "\u2212", then(() => (counts[key] = Math.max((counts[key] ?? 0) + by, 0))), { "aria-label": `${label} ${key} for ${names[each]}` });
    return div("stepper", step(1, "More"), picture, step(-1, "Fewer"));
  };
  const removable = (list, drawn) => list.map((item, index) => button(drawn(item), then(() => list.splice(index, 1)), { class: "piece", title: "Remove" }));
  const points = sum(hand.cards.map(([spot]) => components.cards[spot].points));
  return html("section", { class: "panel player", style: seatStyle(each) },
    html("header", {}, html("h2", {}, names[each]), span("quiet", `${counted(points, "point")} on ${counted(hand.cards.length, "card")}`),
      button("To move", then(() => (table.mover = each)), { "aria-pressed": String(table.mover === each) })),
    div("steppers", box.tokens.map((kind) => stepper(pip(kind, hand.tokens[kind] ?? 0), hand.tokens, kind)),
      box.privileges > 0 && stepper(span("", icon("privilege"), String(hand.privileges)), hand, "privileges")),
    div("group", removable(hand.cards, ([spot]) => face(box, spot)), removable(hand.tiles, (spot) => face(box, spot)),
      removable(hand.reserved, ([deck, spot]) => flagged(spot ? face(box, spot) : faceDown(deck), "reserved")),
      removable(hand.strongholds, (spot) => flagged(face(box, spot), "stronghold"))),
    div("others", button("+ Cards", then(() => addCards(hand, names[each]))), button("+ Reserved", then(() => addReserved(hand, each === seat))),
      components.hasStrongholds && button("+ Stronghold", then(() => addStronghold(hand))),
      Object.keys(components.tiles).filter((kind) => kind !== "city").map((kind) => button(`+ ${capital(kind)}`, then(() => addTile(hand, kind))))));
}

function draw() {
  const { box, stock } = components, focused = all("main :is(button, .tappable)").indexOf(document.activeElement);
  const out = (kind) => table.board.filter((token) => token === kind).length + sum(table.hands.map((hand) => hand.tokens[kind] ?? 0));
  const spare = Object.fromEntries(box.tokens.map((kind) => [kind, stock[kind] - out(kind)]));
  const decks = table.market.map((row, deck) => unusedCards(deck).length - row.filter((spot) => !spot).length);
  drawTable({ box, names }, { ...table, tiles: tilesInView(), decks, spare, strongholds: {}, players: table.hands });
  const isFixed = (element) => components.tiles[kindOf(element.dataset.spot)]?.isFixed;
  makeTappable(all("#table :is(.card, .tile, .cell)[data-spot]").filter((each) => !isFixed(each)), tap);
  put("hands", table.hands.map(handPanel));
  const isFull = [...table.market.flat(), ...tilesInView(), ...table.board].every(Boolean);
  put("choices", span("prompt", isMidway() ? "Say what each player has, and who is to move." : isFull && "Does it match your table?"),
    !isFull && button("Fill in the rest", askTheRest), (isFull || isMidway()) && button(version ? "Save" : "Start", finish, { class: "primary", id: "start" }));
  all("main :is(button, .tappable)")[focused]?.focus({ preventScroll: true });
}

function byKind(spots) {
  return Object.fromEntries(Object.keys(components.tiles).map((kind) => [kind, spots.filter((spot) => spot && kindOf(spot) === kind).map(idOf)]));
}

async function finish() {
  const hands = table.hands.map((hand) => ({
    ...hand,
    cards: hand.cards.map(([spot, ...given]) => [idOf(spot), ...given]),
    strongholds: hand.strongholds.map(idOf),
    reserved: hand.reserved.map(([deck, spot, isBlind]) => [deck, spot && idOf(spot), isBlind]),
    tiles: byKind(hand.tiles),
  }));
  const layout = { ...table, market: table.market.map((row) => row.filter(Boolean).map(idOf)), tiles: byKind(tilesInView()), hands };
  if (!version) return goToNew(byId("start"), "games", { settings: asked.settings, names, seat, layout });
  await request(`games/${asked}`, { do: "set-up", version, layout }).then(() => location.assign(`/games/${asked}`), refuse);
}

// Turns the server's layout, which has ids, into one of spots with a place for all that is dealt.
function tableOf({ market, tiles, board, hands, mover }) {
  const card = (id) => (id === null || id === undefined ? null : `card:${id}`);
  const spots = (ids) => Object.entries(ids).flatMap(([kind, list]) => list.map((id) => `${kind}:${id}`));
  return {
    market: components.box.slots.map((count, deck) => times(count, (index) => card(market[deck]?.[index]))),
    tiles: Object.entries(components.tiles).flatMap(([kind, { all: every, dealt, isFixed }]) =>
      times(dealt, (index) => ({ kind, spot: (isFixed ? every : spots({ [kind]: tiles[kind] ?? [] }))[index] ?? null }))),
    board: times(components.cells, (cell) => board[cell] ?? null),
    hands: hands.map((hand) => ({
      ...hand,
      cards: hand.cards.map(([id, ...given]) => [card(id), ...given]),
      strongholds: hand.strongholds.map(card),
      reserved: hand.reserved.map(([deck, id, isBlind]) => [deck, card(id), isBlind]),
      tiles: spots(hand.tiles),
    })),
    mover,
  };
}

async function begin() {
  let layout;
  if (typeof asked === "number") ({ components, names, seat, version, layout } = await request(`games/${asked}/set-up`));
  else {
    ({ names, seat } = asked);
    components = await request("components", asked.settings);
    const hands = asked.isMidway || components.needsHands ? names.map(() => ({ tokens: {}, cards: [], reserved: [], tiles: {}, privileges: 0, strongholds: [] })) : [];
    layout = { market: [], tiles: {}, board: [], hands, mover: 0 };
  }
  table = tableOf(layout);
  draw();
  if (!version) askTheRest();
}

if (asked === null) location.replace("/");
else begin().catch(refuse);
