// The page of a game in progress. The server holds the game, and this shows each state that it sends.
const GAME = `games/${DATA.number}`;
const MILLISECONDS_A_MOVE = 900, MILLISECONDS_BETWEEN_LOOKS = 2000;
let state = null, isBusy = false, isShowingMoves = false;

const currentFrame = () => state.midTurn ?? state.frames.at(-1);

// Until a row is refilled, its cards keep the places that they had when the turn began.
const withGaps = (row, before) => (row.every((spot) => before.includes(spot)) ? before.map((spot) => (row.includes(spot) ? spot : undefined)) : row);

// The latest move, after any others that the strategies have made since the person's own.
function latestMoves(index) {
  const { move } = state.frames[index];
  if (!move) return { heading: "The cards are dealt", words: html("p", {}, `${state.names[currentFrame().seat]} begins.`) };
  const { words, cards } = moveAccount(state, move), played = state.log.length - (state.frames.length - 1 - index);
  const since = state.real || move.seat === state.seat ? played : state.log.slice(0, played).findLastIndex(([seat]) => seat === state.seat) + 1;
  const earlier = state.log.slice(since, played - 1).reverse().map(([seat, text]) => html("p", { class: "quiet", style: seatStyle(seat) }, span("who", state.names[seat]), ` before that: ${text}`));
  const heading = [state.names[move.seat], span("quiet", ` \u00b7 move ${played}`), move.again && [" ", span("badge", "Plays again")]];
  return { seat: move.seat, heading, words: [words, earlier], cards };
}

function drawFrame(index, frame = state.frames[index]) {
  const isLast = index === state.frames.length - 1, winners = isLast ? state.winners : null;
  const panel = isLast && state.real?.waiting ? mendingPanel() : latestMoves(index);
  if (winners) panel.words = [html("p", { id: "result" }, state.result), panel.words];
  drawMovePanel(state, frame, panel);
  drawTable(state, frame);
  drawPlayers(state, frame, state.frames[frame === state.midTurn ? index : Math.max(index - 1, 0)], winners);
  all(".player")[state.seat].classList.add("own");
}

function drawLog() {
  const entry = ([seat, text], index) => html("li", { style: seatStyle(seat) }, span("quiet", String(index + 1)),
    html("p", {}, span("who", state.names[seat]), ` ${text}`), state.real && button("Mend", () => mend(index + 1), { "aria-label": `Mend move ${index + 1}` }));
  const setUp = html("li", {}, span("quiet", "0"), html("p", {}, "Set-up"), state.real && html("a", { class: "button", href: `/set-up#${DATA.number}`, "aria-label": "Mend the set-up" }, "Mend"));
  put("log", html("h2", {}, "Moves"), html("ol", {}, state.log.map(entry).reverse(), setUp));
}

function drawDock() {
  const isAsking = state.real?.card || state.real?.bag;
  if (state.winners) {
    const verdict = state.winners.includes(state.seat) ? "You win!" : "Game over";
    put("choices", span("prompt", html("b", {}, verdict)), html("a", { class: "button primary", href: `/${GAME}/review` }, "Review the game"), html("a", { class: "button", href: "/" }, "New game"));
  } else if (isAsking) {
    put("choices", span("prompt", html("b", {}, "Something was drawn")), button("Say what", answerQuestion, { class: "primary" }));
    answerQuestion();
  } else offerChoices();
}

async function show(next) {
  const before = state, focused = document.activeElement.dataset.spot, wasAdvised = advisedVersion !== null;
  if (next.real) components ??= (await request(`${GAME}/set-up`)).components;
  state = next;
  if (state.midTurn) state.midTurn.market = state.midTurn.market.map((row, deck) => withGaps(row, state.frames.at(-1).market[deck]));
  dismiss();
  clearAdvice();
  document.title = `${state.title}: ${state.names.join(", ")}`;
  put("title", state.title);
  put("settings", state.settings);
  const last = state.frames.length - 1, news = before ? state.log.length - before.log.length : 0;
  const isLively = news > 0 && news <= last && likesMotion() && !state.real;
  isShowingMoves = true;
  for (let index = last - news + 1; isLively && index < last; index++) {
    animated(state.frames[index].move, () => drawFrame(index));
    put("choices", span("prompt quiet", `${state.names[state.frames[index].seat]} is moving\u2026`));
    await pause(MILLISECONDS_A_MOVE);
  }
  isShowingMoves = false;
  if (isLively) animated(state.frames[last].move, () => drawFrame(last));
  else drawFrame(last, currentFrame());
  drawLog();
  drawDock();
  byId("undo").disabled = !(state.midTurn || state.winners || state.log.some(([seat]) => state.real || seat === state.seat));
  byId("hint").disabled = !state.choices.length;
  if (!byId("dialog").open) atSpots([focused])[0]?.focus();
  const wantsAdvice = state.real ? currentFrame().seat === state.seat && !state.real.waiting : wasAdvised && state.midTurn;
  if (wantsAdvice && state.choices.length) advise();
}

async function change(asked) {
  if (isBusy) return;
  isBusy = true;
  byId("playing").setAttribute("aria-busy", true);
  refuse(null);
  try {
    await show(await request(GAME, { ...asked, version: state.version }));
  } catch (error) {
    refuse(error);
  }
  isBusy = false;
  byId("playing").setAttribute("aria-busy", false);
}

// Finds what another tab has done, or what a restarted server has made of the saved game.
let lookFailed = false;
async function look() {
  const version = state?.version;
  try {
    const next = document.hidden && state ? state : await request(`${GAME}?version=${version}`);
    if (lookFailed) refuse(null);
    lookFailed = false;
    if (!isBusy && state?.version === version && next.version !== version) {
      isBusy = true;
      await show(next).finally(() => (isBusy = false));
    }
  } catch (error) {
    lookFailed = error.status !== 409 && !state?.winners;
    if (lookFailed) refuse(error);
  }
  setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
}

async function more() {
  const mover = state.names[currentFrame().seat];
  const act = await askWhich("This game", [
    ["Review it so far", () => location.assign(`/${GAME}/review`)],
    ["Download its record", () => location.assign(`/${GAME}/record`)],
    state.choices.length > 0 && [state.real ? `${mover} resigns` : "Resign", () => change({ do: "resign" })],
  ]);
  act?.();
}

byId("undo").addEventListener("click", () => change({ do: "undo" }));
byId("hint").addEventListener("click", () => isBusy || (advisedVersion ? clearAdvice() : advise()));
byId("more").addEventListener("click", more);
addEventListener("keydown", (event) => {
  if (!byId("dialog").open && !event.altKey && !event.ctrlKey && !event.metaKey) byId({ u: "undo", h: "hint" }[event.key.toLowerCase()])?.click();
});
look();
