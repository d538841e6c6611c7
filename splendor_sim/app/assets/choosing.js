// Picking a choice by tapping the things that it is about. It knows nothing of the rules: the
// server lists the legal choices, each with its spots, and only those can be put together.
const LABELS = { take: "Take", buy: "Buy", reserve: "Reserve", reserve_blind: "Reserve blind", privilege: "Spend a privilege", replenish: "Replenish" };
let picked = [];

const count = (spots, spot) => spots.filter((each) => each === spot).length;
const fitting = (spots) => state.choices.filter((choice) => spots.every((spot) => count(spots, spot) <= count(choice.spots, spot)));
const choose = (choice) => change({ do: "choose", actions: choice.actions });

// The choices that are about just what has been picked. The two ends of a line are enough.
function ready() {
  const fits = fitting(picked), exact = fits.filter((choice) => choice.spots.length === picked.length);
  return exact.length || fits.length > 1 ? exact : fits;
}

function tap(spot, confirms = false) {
  if (kindOf(spot) === "blind") return buyBlind(spot);
  if (!state.isAction) return choose(fitting([spot])[0]);
  if (confirms && picked.includes(spot) && ready().length) return choose(ready()[0]);
  if (fitting([...picked, spot]).length) picked = [...picked, spot];
  else picked = picked.includes(spot) ? picked.filter((each) => each !== spot) : [spot];
  drawChoices();
}

function clearPicks() {
  picked = [];
  drawChoices();
}

// The gem that a spot shows, if it is a token.
function gemAt(spot) {
  const [kind, name] = spot.split(":");
  return kind === "cell" ? currentFrame().board[name] : ["token", "held", "colour"].includes(kind) && name;
}

// What the mover has, for a screen on which their own panel is out of sight.
function purse() {
  const player = currentFrame().players[currentFrame().seat];
  return html("div", { class: "stacks", "aria-hidden": true }, state.box.tokens.map((kind) => stack(state.box, kind, player, player, false)));
}

function actionButtons() {
  const buttons = ready().map((choice, nth) => button([LABELS[choice.kind] ?? capital(choice.text), choice.spots.map(gemAt).filter(Boolean).map((kind) => icon(kind))],
    () => choose(choice), { class: nth === 0 && picked.length > 0 && "primary", title: capital(choice.text) }));
  const isFaceUp = currentFrame().market.flat().includes(picked[0]);
  if (!picked.length) {
    const whose = state.real && currentFrame().seat !== state.seat ? `${state.names[currentFrame().seat]} moves` : "Your move";
    const isFirst = state.log.length < state.names.length;
    return [span("prompt", html("b", {}, whose), isFirst && span("quiet", " Tap tokens, a card or a deck.")), !isFirst && purse(), buttons];
  }
  const gems = picked.map(gemAt).filter(Boolean);
  return [span("prompt", !buttons.length && (gems.length ? [gems.map((kind) => icon(kind)), " and\u2026"] : "It cannot be bought or reserved.")), buttons,
    state.real && isFaceUp && button("Wrong card", () => correctCard(picked[0])), button("\u00d7", clearPicks, { "aria-label": "Pick something else" })];
}

// At a smaller step, what is on the table is tapped there, and all else gets a button.
function stepButtons() {
  const offer = (choice) => {
    const [spot] = choice.spots, title = capital(choice.text), play = () => choose(choice);
    if (!spot || fitting([spot]).length > 1) return button(title, play, { class: choice.kind === "pass" && "primary" });
    if (["held", "colour"].includes(kindOf(spot))) return gemButton(gemAt(spot), play, { title, "aria-label": title });
    return !atSpots([spot]).length && pieceButton(state.box, spot, play);
  };
  return [span("prompt", html("b", {}, capital(state.prompt))), state.choices.map(offer)];
}

function drawChoices() {
  const spotsOf = (choices) => choices.flatMap((choice) => choice.spots);
  mark("picked", picked);
  mark("buyable", spotsOf(state.choices.filter((choice) => choice.kind === "buy")));
  mark("wanted", state.isAction ? [] : spotsOf(state.choices));
  const joining = [...picked, ...spotsOf(fitting(picked))], isGathering = picked.some(gemAt);
  for (const each of all(".pile, #table .cell")) each.classList.toggle("dimmed", isGathering && !joining.includes(each.dataset.spot));
  for (const pile of all(".pile")) pile.dataset.picked = count(picked, pile.dataset.spot);
  for (const each of all(".tappable")) each.setAttribute("aria-pressed", picked.includes(each.dataset.spot));
  put("choices", state.isAction ? actionButtons() : stepButtons());
}

function offerChoices() {
  const frame = currentFrame(), spots = state.choices.flatMap((choice) => choice.spots);
  if (state.real && state.isAction) spots.push(...frame.market.flat(), ...frame.players[frame.seat].reserved.map((_, slot) => `blind:${frame.seat}:${slot}`));
  makeTappable(atSpots(spots), tap);
  picked = [];
  drawChoices();
}

addEventListener("keydown", (event) => {
  if (!state?.choices.length || isShowingMoves || byId("dialog").open || event.altKey || event.ctrlKey || event.metaKey) return;
  const token = `token:${Object.keys(LETTERS).find((kind) => LETTERS[kind] === event.key.toUpperCase())}`;
  if (state.isAction && fitting([token]).length) tap(token);
  if (event.key === "Escape") clearPicks();
  if (event.key === "Enter" && !event.target.matches("button, a")) document.querySelector("#choices .primary")?.click();
});
