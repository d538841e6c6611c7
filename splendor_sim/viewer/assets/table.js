// The middle of the table: the prizes, the market, and the bank or Duel's board.
const heap = (name, number) => html("span", { class: number ? "count" : "count zero" }, icon(name), String(number));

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

function drawTable(game, frame) {
  const { move } = frame;
  byId("table").style.setProperty("--slots", Math.max(4, ...game.slots)); // A small market keeps the usual size.
  put("prizes", html("h2", {}, game.prizeName), div("tiles", frame.prizes.map((id) => piece(game.prizes[id]))));
  put("market", frame.market.map((ids, level) => div("row",
    html("div", { class: "deck", title: `Level ${level + 1}: ${counted(frame.decks[level], "card")} in the deck` },
      html("b", {}, "I".repeat(level + 1)), String(frame.decks[level])),
    div("cards", ids.map((id) => piece(game.cards[id], id === move?.revealed && "new")),
      times(game.slots[level] - ids.length, () => div("card empty"))))).reverse());
  const hasBoard = frame.board.length > 0;
  const unheld = frame.players.reduce((left, player) => left - player.privileges, game.privileges);
  put("supply",
    hasBoard && board(frame.board, move?.taken ?? []),
    div("spare", html("h2", {}, game.spareName),
      div(hasBoard ? "heap" : "heap large", game.tokens.map((kind) => heap(kind, frame.spare[kind] ?? 0))),
      game.privileges && [html("h2", {}, "Spare privileges"), div("heap", heap("privilege", unheld))]));
}
