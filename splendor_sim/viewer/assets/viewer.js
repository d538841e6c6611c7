// The current move and the controls. Frame 0 is the set-up, and frame n the table after move n.
// While a better move is on show, the table is that before the move.
const MILLISECONDS_A_MOVE = 1400;
let games, game, at, isBetterShown = false, timer = null;

const lastMove = () => game.frames.length - 1;

function drawMove(frame) {
  const { move, players } = game.frames[at];
  const result = at === lastMove() && html("p", { id: "result" }, game.result);
  if (!move) {
    const words = [html("p", { id: "said" }, `${game.names[frame.seat]} begins. Step through the game with the buttons or the arrow keys.`), result];
    return drawMovePanel(game, frame, { heading: "Set-up", words });
  }
  const { rating } = move, better = rating?.better;
  const details = [isBetterShown ? `before move ${at}` : `turn ${players[move.seat].turns}`, game.frames[at - 1].move?.again && "an extra turn",
    rating && !isBetterShown && `win chance ${percent(rating.rate)}`];
  const heading = [game.names[move.seat], span("quiet", ["", ...details.filter(Boolean)].join(" \u00b7 ")),
    move.again && [" ", html("span", { id: "again", class: "badge" }, "Plays again")],
    better && [" ", button(isBetterShown ? "Show the move played" : "Show the better move", () => step(at, !isBetterShown), { id: "swap", class: "link" })]];
  const told = better && html("p", { id: "better" }, html("b", {}, `Better, ${percent(better.rate)}: `), sentence(better.text), " ", better.reason && html("i", {}, better.reason));
  const played = html("p", { id: "played" }, rating && html("b", {}, `Played, ${percent(rating.rate)}: `), move.text);
  if (isBetterShown) return drawMovePanel(game, frame, { seat: move.seat, heading, words: [told, played] });
  const { words, cards } = moveAccount(game, move);
  words.push(result, told, move.unrated && html("p", { id: "unrated", class: "quiet" }, `Not rated: ${move.unrated}`), move.rule && html("p", { id: "rule" }, move.rule));
  drawMovePanel(game, frame, { seat: move.seat, heading, words, cards });
}

function drawCharts() {
  if (!game) return;
  const view = { game, at, width: Math.max(byId("charts").clientWidth, 200), goTo };
  put("charts", chanceChart(view), pointsChart(view), div("keys", game.names.map(lineKey)));
}

function show(number, wantsBetter = false) {
  at = Math.min(Math.max(number, 0), lastMove());
  const { move } = game.frames[at], before = game.frames[Math.max(at - 1, 0)], better = move?.rating?.better;
  isBetterShown = Boolean(wantsBetter && better);
  const frame = isBetterShown ? { ...before, move: null, board: better.board } : game.frames[at];
  drawMove(frame);
  drawTable(game, frame);
  drawPlayers(game, frame, before, at === lastMove() && !isBetterShown ? game.winners : null);
  if (isBetterShown) for (const [name, spots] of Object.entries({ played: move.spots, about: better.about, advised: better.spots })) mark(name, spots);
  drawCharts();
  put("counter", `Move ${at} of ${lastMove()}`);
  byId("slider").value = at;
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", at === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", at === lastMove());
  for (const point of all(".point")) point.setAttribute("aria-pressed", Number(point.dataset.move) === at);
}

function step(move, wantsBetter = false, isNewGame = false) {
  show(move, wantsBetter);
  put("note");
  writeAddress(game, at, isBetterShown, isNewGame);
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(() => (at + 1 < lastMove() ? step : goTo)(at + 1), MILLISECONDS_A_MOVE) : null;
  byId("play").setAttribute("aria-pressed", playing);
}

function goTo(move, wantsBetter = false) {
  setPlaying(false);
  step(move, wantsBetter);
}

function choose(chosen) {
  game = chosen;
  setPlaying(false);
  document.title = game.title;
  byId("chooser").selectedIndex = games.indexOf(game);
  byId("slider").max = lastMove();
  put("title", game.title);
  put("settings", game.settings);
  drawOpening(game, (move) => {
    goTo(move, true);
    if (matchMedia("(max-width: 62rem)").matches) byId("turning-points").scrollIntoView(); // The table is below them.
  });
  const { faces, tokens, goals, privileges } = game.box;
  const shapes = [...tokens, Object.values(faces).some((each) => each.includes("tint-joker")) && "joker", goals.crowns && "crown", privileges && "privilege"];
  put("legend", shapes.filter(Boolean).map((name) => html("span", {}, icon(name, null), ` ${name}`)));
}

// Without a move in the address, a review opens at its largest turning point.
function followAddress() {
  const asked = readAddress(games), [turned] = turningPoints(asked.game);
  choose(asked.game);
  if (asked.move === null) show(turned?.number ?? 0, true);
  else show(asked.move, asked.wantsBetter);
  put("note", asked.note);
}

function showGames(data) {
  games = data.games.map((each) => ({ ...each, box: data.boxes[each.box] }));
  put("chooser", games.map((each) => html("option", {}, `Game ${each.key}: ${each.result}`)));
  byId("chooser").hidden = games.length === 1;
  followAddress();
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
  choose(games[event.target.selectedIndex]);
  step(0, false, true);
});
addEventListener("resize", drawCharts);
addEventListener("hashchange", followAddress);
addEventListener("beforeunload", flushAddress);
addEventListener("keydown", (event) => {
  if (!Object.hasOwn(KEYS, event.key) || event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  ACTIONS[KEYS[event.key]]();
});
