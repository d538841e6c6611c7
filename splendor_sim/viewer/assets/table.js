// The one drawing of the table: the last move, the tiles, the market, and the bank or Duel's board.
// A game has a `box` and `names`, and a frame is one position. frames.py makes both.
const cellName = (cell, side) => `${String.fromCharCode(97 + (cell % side))}${Math.floor(cell / side) + 1}`;

function pile(kind, count) {
  const attributes = { class: `pile tint-${kind}${count ? "" : " zero"}`, style: `--stack: ${Math.min(count, 5)}`, "data-spot": `token:${kind}` };
  return html("div", { ...attributes, role: "img", "aria-label": `${count} ${kind} in the bank` }, icon(kind, null), html("b", {}, String(count)));
}

function board(cells, move) {
  const side = Math.sqrt(cells.length);
  const cell = (token, number) => {
    const taken = move?.taken[number], shown = token ?? taken;
    const marks = [taken && "taken", taken && !token && "gone", move?.replenish?.cells.includes(number) && "refilled"];
    const title = `${cellName(number, side)}: ${token ?? "empty"}`;
    return html("div", { class: ["cell", ...marks.filter(Boolean)].join(" "), title, "data-spot": `cell:${number}` }, shown && icon(shown));
  };
  return html("div", { class: "board", style: `grid-template-columns: repeat(${side + 1}, auto)` },
    div(""), times(side, (column) => div("", cellName(column, side)[0])),
    times(side, (row) => [div("", String(row + 1)), times(side, (column) => cell(cells[row * side + column], row * side + column))]));
}

function deckAndCards({ box, names }, frame, deck) {
  const title = `${capital(deckName(deck))}: ${counted(frame.decks[deck], "card")} in the deck`;
  const stack = html("div", { class: `deck back deck-${deck}${frame.decks[deck] ? "" : " zero"}`, role: "img", title, "aria-label": title, "data-spot": `deck:${deck}` },
    numeral(deck), String(frame.decks[deck]));
  const slot = (index) => {
    const spot = frame.market[deck][index];
    if (spot === undefined) return div("card empty");
    if (spot === null) return faceDown(deck, `slot:${deck}:${index}`);
    const isNew = frame.move?.fresh.includes(spot), card = flagged(piece(box, spot), isNew && "new");
    const [seat, count] = frame.strongholds[spot] ?? [];
    card.classList.toggle("new", Boolean(isNew));
    return filled(card, {}, [count && html("span", { class: "strongholds", style: seatStyle(seat), title: `${counted(count, "stronghold")} of ${names[seat]}` },
      icon("stronghold"), html("b", {}, String(count)))]);
  };
  const cards = div("cards", times(box.slots[deck], slot));
  return deck > 2 ? [cards, stack] : [stack, cards];
}

function drawTable(game, frame) {
  const { box } = game, hasBoard = frame.board.length > 0;
  // Each level has a row, with Orient's deck and cards at its end.
  const rows = [2, 1, 0].map((level) => [level, level + 3].filter((deck) => deck < box.slots.length));
  const widest = Math.max(4, ...rows.map((decks) => sum(decks.map((deck) => box.slots[deck]))));
  byId("table").style.setProperty("--across", widest + rows[0].length / 2);
  // Posts have a line of their own, after the tiles that only one player can win or meet.
  const tiles = frame.tiles.map((spot, index) => (spot ? piece(box, spot) : html("div", { class: "tile empty", "data-spot": `tile:${index}` })));
  const firstPost = tiles.findIndex((tile) => tile.matches(".post"));
  if (firstPost > 0) tiles.splice(firstPost, 0, div("break"));
  byId("table").style.setProperty("--tile-lines", firstPost > 0 ? 2 : 1);
  document.body.classList.toggle("with-board", hasBoard);
  document.body.classList.toggle("crowded", game.names.length > 2);
  const unheld = box.privileges - sum(frame.players.map((player) => player.privileges));
  const bag = () => div("spare",
    div("heap", html("h2", {}, box.spareName), box.tokens.map((kind) => span(frame.spare[kind] ? "" : "zero", pip(kind, frame.spare[kind] ?? 0)))),
    div("heap", html("h2", {}, "Privileges"), times(box.privileges, (nth) => span(nth < unheld ? "" : "zero", icon("privilege", nth < unheld ? "a spare privilege" : null)))));
  put("table",
    html("div", { id: "offer" },
      html("div", { id: "prizes" }, tiles),
      html("div", { id: "market" }, rows.map((decks) => div("row", decks.map((deck) => deckAndCards(game, frame, deck)))))),
    html("div", { id: "supply" }, hasBoard ? [board(frame.board, frame.move), bag()] : box.tokens.map((kind) => pile(kind, frame.spare[kind] ?? 0))));
}

function replenishLine({ tokens, gainer }) {
  return html("p", { id: "replenish" }, "From the bag: ", tokens.map((kind) => icon(kind)), gainer && [" ", icon("privilege"), ` to ${gainer}`]);
}

// What a move did, in words, and the cards that it took and turned up.
function moveAccount({ box }, move) {
  return {
    words: [html("p", { id: "said" }, move.text), move.replenish && replenishLine(move.replenish)],
    cards: [...move.cards.map((spot) => face(box, spot)), ...move.fresh.map((spot) => flagged(face(box, spot), "new"))],
  };
}

// The panel above the table. It has a fixed height, so that the table never jumps.
function drawMovePanel({ names }, frame, { seat, heading, words, cards }) {
  byId("move").style.cssText = seat === undefined ? "" : seatStyle(seat);
  const scores = frame.players.map((player, each) => html("span", { style: seatStyle(each), title: `${names[each]}: ${counted(player.points, "point")}` },
    span("who", names[each]), html("b", {}, String(player.points)), player.crowns > 0 && [icon("crown"), String(player.crowns)]));
  put("move", html("div", { id: "scoreboard" }, scores), div("words", html("h2", {}, heading), words), div("shown", cards));
}
