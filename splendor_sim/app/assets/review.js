// The replay page within the app. The game is shown at once, and its ratings when they are ready.
async function playOn(opponents) {
  const isBefore = isBetterShown || (at === lastMove() && game.winners && at > 0);
  const move = isBefore ? at : at + 1, mover = game.frames[move - 1].seat;
  const strategyOf = (name) => name.replace(/ \(seat \d\)$/, ""), isStrategy = new Map(opponents).has(strategyOf(game.names[mover]));
  const seats = Object.assign(new Seats(isStrategy ? null : game.names[mover]), { seat: mover, people: [...game.names], strategies: game.names.map(strategyOf) });
  const asked = await ask(`Go on from just before move ${move}`, (answer) => {
    let isReal = false;
    const draw = (real) => seats.draw(game.names.length, (isReal = real) ? null : opponents);
    const submit = (event) => {
      event.preventDefault();
      answer({ move, isReal, ...seats.chosen });
    };
    draw(false);
    return html("form", { submit }, div("switch", radios("mode", [[false, "Play here"], [true, "Follow a real game"]], false, draw)), seats.node, html("button", { class: "primary" }, "Start"));
  });
  if (asked) goToNew(byId("play-on"), `${DATA.address}/play-on`, asked);
}

async function load() {
  const replay = await request(`${DATA.address}/replay`);
  showGames(replay);
  byId("play-on").disabled = false;
  byId("play-on").addEventListener("click", () => playOn(DATA.offer.games[replay.game].opponents));
  if (!lastMove()) return;
  const wait = (progress) => progress && put("opening", html("p", { role: "status" }, progressOf(progress)));
  byId("opening").hidden = false;
  wait({ text: "Rating the moves" });
  const rated = await request(`${DATA.address}/review`, null, wait).finally(() => (byId("opening").hidden = true));
  flushAddress();
  showGames(rated);
}

load().catch(refuse);
