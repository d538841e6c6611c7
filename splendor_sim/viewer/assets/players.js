// What each player has, and how the current move changed it.
const changeOf = (change) => change && html("small", {}, `${change > 0 ? "+" : "\u2212"}${Math.abs(change)}`);
const sum = (counts) => Object.values(counts).reduce((total, number) => total + number, 0);
const bestColour = (player) => Object.entries(player.colourPoints).reduce((best, each) => (each[1] > best[1] ? each : best), [null, 0]);

// A count with its change. One that can win the game has a bar of its progress.
function score(name, now, before, goal, ...label) {
  const attributes = { class: `score ${name}${goal ? " goal" : ""}${now === before ? "" : " changed"}` };
  if (goal) attributes.style = `--progress: ${Math.min(100 * now / goal, 100)}%`;
  return html("span", attributes, html("b", {}, String(now)), changeOf(now - before), goal ? ` of ${goal} ` : " ", ...label);
}

function holdings(game, player, earlier) {
  const row = (label, key) => html("tr", {}, html("th", { scope: "row" }, label), game.tokens.map((kind) => {
    const now = player[key][kind] ?? 0;
    const change = now - (earlier[key][kind] ?? 0);
    return html("td", { class: change ? "changed" : now ? "" : "zero" }, now || change ? String(now) : "\u00b7", changeOf(change));
  }));
  return html("table", {},
    html("thead", {}, html("tr", {}, html("td", {}, counted(player.cards, "card")), game.tokens.map((kind) => html("th", { scope: "col" }, icon(kind))))),
    html("tbody", {}, row("Bonuses", "bonuses"), row(`Tokens ${sum(player.tokens)}`, "tokens"),
      game.goals.colour_points && row("Points", "colourPoints")));
}

function playerPanel(game, at, seat) {
  const frame = game.frames[at];
  const [player, earlier] = [frame, game.frames[Math.max(at - 1, 0)]].map((each) => each.players[seat]);
  const over = game.winners !== null && at === game.frames.length - 1;
  const mark = over ? game.winners.includes(seat) && "winner" : frame.move?.seat === seat && "moved";
  const { goals } = game;
  const [colour, inColour] = bestColour(player);
  const pieces = [
    ...player.reserved.map(([id, blind, level]) => (id === null ? faceDown(level) : piece(game.cards[id], blind ? "blind" : "reserved"))),
    player.prizes.length && div("tiles", player.prizes.map((id) => piece(game.prizes[id]))),
  ].filter(Boolean);
  return html("article", { class: `panel player ${mark || ""}`, style: seatStyle(seat) },
    html("header", {}, html("h2", {}, game.names[seat]),
      mark === "winner" && html("span", { class: "badge" }, "Winner"),
      !over && frame.seat === seat && html("span", { class: "quiet" }, "moves next"),
      score("points", player.points, earlier.points, goals.points, "points")),
    game.privileges && div("scores",
      score("crowns", player.crowns, earlier.crowns, goals.crowns, icon("crown")),
      score("colour", inColour, bestColour(earlier)[1], goals.colour_points, "in ", colour ? icon(colour) : "one colour"),
      score("privileges", player.privileges, earlier.privileges, null, icon("privilege"))),
    holdings(game, player, earlier),
    div("tiles held", pieces));
}
