// The current move and the controls. Frame 0 is the set-up, and frame n the table after move n.
const GAMES = JSON.parse(byId("games").textContent);
const MILLISECONDS_A_MOVE = 1400;
let game, at, timer = null;

const lastMove = () => game.frames.length - 1;
const percent = (rate) => `${Math.round(100 * rate)}%`;

function drawMove({ move, players }) {
  byId("move").style.cssText = move ? seatStyle(move.seat) : "";
  const rating = move?.rating;
  const details = move && [`turn ${players[move.seat].turns}`, game.frames[at - 1].move?.again && "an extra turn", rating && `win chance ${percent(rating.rate)}`];
  put("move",
    div("words",
      html("h2", {}, move ? [game.names[move.seat], html("span", { class: "quiet" }, ["", ...details.filter(Boolean)].join(" \u00b7 "))] : "Set-up",
        move?.again && [" ", html("span", { id: "again", class: "badge" }, "Plays again")]),
      html("p", { id: "said" }, move ? move.text : `${game.names[0]} begins. Step through the game with the buttons or the arrow keys.`),
      rating?.better && html("p", { id: "better" }, html("b", {}, `Better, with a win chance of ${percent(rating.bestRate)}: `), rating.better),
      at === lastMove() && html("p", { id: "result" }, game.result),
      move?.rule && html("p", { id: "rule" }, move.rule)),
    move && move.card !== null && div("", piece(game.cards[move.card])));
}

function drawCharts() {
  const view = { game, at, width: Math.max(byId("charts").clientWidth, 200), goTo };
  put("charts", chanceChart(view), pointsChart(view), div("keys", game.names.map(lineKey)));
}

function show(move) {
  at = Math.min(Math.max(move, 0), lastMove());
  const frame = game.frames[at];
  drawMove(frame);
  drawTable(game, frame);
  put("players", game.names.map((_, seat) => playerPanel(game, at, seat)));
  drawCharts();
  put("counter", `Move ${at} of ${lastMove()}`);
  byId("slider").value = at;
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", at === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", at === lastMove());
}

function step(move, isNewGame = false) {
  show(move);
  put("note");
  writeAddress(game, at, isNewGame);
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(() => (at + 1 < lastMove() ? step : goTo)(at + 1), MILLISECONDS_A_MOVE) : null;
  byId("play").setAttribute("aria-pressed", playing);
}

function goTo(move) {
  setPlaying(false);
  step(move);
}

function choose(chosen) {
  game = chosen;
  setPlaying(false);
  document.title = game.title;
  document.body.className = game.names.length > 2 ? "crowded" : game.frames[0].board.length ? "with-board" : "";
  byId("chooser").selectedIndex = GAMES.indexOf(game);
  byId("slider").max = lastMove();
  put("title", game.title);
  put("settings", game.settings);
  const hasJokers = Object.values(game.cards).some((face) => FACES[face].matches(".tint-joker"));
  const shapes = [...game.tokens, hasJokers && "joker", game.goals.crowns && "crown", game.privileges && "privilege"];
  put("legend", shapes.filter(Boolean).map((name) => html("span", {}, icon(name), ` ${name}`)));
}

function followAddress() {
  const asked = readAddress(GAMES);
  choose(asked.game);
  show(asked.move);
  put("note", asked.note);
}

const ACTIONS = {
  first: () => goTo(0),
  back: () => goTo(at - 1),
  next: () => goTo(at + 1),
  last: () => goTo(lastMove()),
  play() {
    if (at === lastMove()) step(0);
    setPlaying(timer === null);
  },
};
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", p: "play", P: "play" };

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
byId("chooser").addEventListener("change", (event) => {
  choose(GAMES[event.target.selectedIndex]);
  step(0, true);
});
addEventListener("resize", drawCharts);
addEventListener("hashchange", followAddress);
addEventListener("beforeunload", flushAddress);
addEventListener("keydown", (event) => {
  if (!Object.hasOwn(KEYS, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  ACTIONS[KEYS[event.key]]();
});
followAddress();
