// Frame 0 is the set-up, and frame n the table after move n. Whatever a frame has is drawn.
const byId = (id) => document.getElementById(id);
const put = (id, ...children) => byId(id).replaceChildren(...children.flat(2).filter(Boolean));
const GAMES = JSON.parse(byId("games").textContent);
const MILLISECONDS_A_MOVE = 1400;
let game, at, timer = null, chartWidth = byId("chart").clientWidth;

const lastMove = () => game.frames.length - 1;

function drawMove({ move, players }) {
  byId("move").style.cssText = move ? seatStyle(move.seat) : "";
  const heading = move
    ? [game.names[move.seat], html("span", { class: "quiet" }, ` \u00b7 turn ${players[move.seat].turns}`)]
    : "Set-up";
  put("move",
    div("", html("h2", {}, heading),
      html("p", { id: "said" }, move ? move.text : `${game.names[0]} begins. Step through the game with the buttons or the arrow keys.`),
      move?.rule && html("p", { id: "rule" }, move.rule),
      at === lastMove() && html("p", { id: "result" }, game.result)),
    move && move.card !== null && div("", card(game.cards[move.card])));
}

function drawTable(frame) {
  const { move } = frame;
  put("prizes", html("h2", {}, game.prizeName), div("tiles", frame.prizes.map((id) => tile(game.prizes[id]))));
  put("market", frame.market.map((ids, level) => div("row",
    html("div", { class: "deck", title: `Level ${level + 1}: ${counted(frame.decks[level], "card")} in the deck` },
      html("b", {}, "I".repeat(level + 1)), String(frame.decks[level])),
    div("cards", ids.map((id) => card(game.cards[id], id === move?.revealed && "new")),
      times(game.slots[level] - ids.length, () => div("card empty"))))).reverse());
  const hasBoard = frame.board.length > 0;
  const unheld = frame.players.reduce((left, player) => left - player.privileges, game.privileges);
  put("supply",
    hasBoard && board(frame.board, move?.taken ?? []),
    html("h2", {}, game.spareName),
    div(hasBoard ? "heap" : "heap large", game.tokens.map((kind) => count(kind, frame.spare[kind] ?? 0))),
    game.privileges && [html("h2", {}, "Spare privileges"), div("heap", count("privilege", unheld))]);
}

function holdings(player, earlier) {
  const row = (label, key) => html("tr", {}, html("th", { scope: "row" }, label), game.tokens.map((kind) => {
    const now = player[key][kind] ?? 0;
    const change = now - (earlier[key][kind] ?? 0);
    return html("td", { class: change ? "changed" : now ? "" : "zero" }, now || change ? String(now) : "\u00b7",
      change && html("small", {}, ` ${change > 0 ? "+" : "\u2212"}${Math.abs(change)}`));
  }));
  return html("table", {},
    html("thead", {}, html("tr", {}, html("td", {}), game.tokens.map((kind) => html("th", { scope: "col" }, icon(kind))))),
    html("tbody", {}, row("Bonuses", "bonuses"), row("Tokens", "tokens"), game.goals.colour_points && row("Points", "colourPoints")));
}

function playerPanel(frame, seat) {
  const player = frame.players[seat];
  const tokens = Object.values(player.tokens).reduce((sum, number) => sum + number, 0);
  const pieces = [
    ...player.reserved.map(([id, blind]) => card(game.cards[id], blind ? "blind" : "reserved")),
    ...player.prizes.map((id) => tile(game.prizes[id])),
  ];
  return html("article", { class: `panel player${frame.move?.seat === seat ? " moved" : ""}`, style: seatStyle(seat) },
    html("header", {}, html("h2", {}, game.names[seat]),
      html("span", { class: "points" }, html("b", {}, String(player.points)), html("span", { class: "quiet" }, ` of ${game.goals.points} points`))),
    div("facts quiet",
      game.goals.crowns && html("span", {}, icon("crown"), ` ${player.crowns} of ${game.goals.crowns}`),
      game.privileges && html("span", {}, icon("privilege"), ` ${player.privileges}`),
      html("span", {}, counted(player.cards, "card")), html("span", {}, counted(tokens, "token")),
      frame.seat === seat && at < lastMove() && html("b", {}, "moves next")),
    holdings(player, game.frames[Math.max(at - 1, 0)].players[seat]),
    pieces.length && div("tiles", pieces));
}

function show(move) {
  at = Math.min(Math.max(move, 0), lastMove());
  const frame = game.frames[at];
  drawMove(frame);
  drawTable(frame);
  put("players", game.names.map((_, seat) => playerPanel(frame, seat)));
  put("chart", chart(game, at, chartWidth, goTo));
  put("counter", `Move ${at} of ${lastMove()}`);
  byId("slider").value = at;
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", at === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", at === lastMove());
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(() => (at + 1 < lastMove() ? show : goTo)(at + 1), MILLISECONDS_A_MOVE) : null;
  byId("play").querySelector("use").setAttribute("href", playing ? "#icon-pause" : "#icon-play");
}

function goTo(move) {
  setPlaying(false);
  show(move);
}

function choose(index, move) {
  game = GAMES[index];
  document.title = game.title;
  byId("chooser").selectedIndex = index;
  byId("slider").max = lastMove();
  byId("table").style.setProperty("--slots", Math.max(...game.slots));
  put("title", game.title);
  put("settings", game.settings);
  put("lines", game.names.map(lineKey));
  const hasJokers = Object.values(game.cards).some((face) => face.bonus === "joker");
  const shapes = [...game.tokens, hasJokers && "joker", game.goals.crowns && "crown", game.privileges && "privilege"];
  put("legend", shapes.filter(Boolean).map((name) => html("span", {}, icon(name), ` ${name}`)));
  goTo(move);
}

const ACTIONS = {
  first: () => goTo(0),
  back: () => goTo(at - 1),
  next: () => goTo(at + 1),
  last: () => goTo(lastMove()),
  play() {
    if (at === lastMove()) show(0);
    setPlaying(timer === null);
  },
};
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", p: "play", P: "play" };

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
byId("chooser").addEventListener("change", (event) => choose(event.target.selectedIndex, 0));
addEventListener("resize", () => {
  chartWidth = byId("chart").clientWidth;
  show(at);
});
addEventListener("keydown", (event) => {
  if (!Object.hasOwn(KEYS, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  ACTIONS[KEYS[event.key]]();
});

const asked = new URLSearchParams(location.hash.slice(1));
const askedGame = GAMES.findIndex((each) => String(each.number) === asked.get("game"));
choose(Math.max(askedGame, 0), parseInt(asked.get("move"), 10) || 0);
