// What only a real game has: naming what is drawn, and mending slips.
let components = null;

async function answerQuestion() {
  const { card, bag, spiral, unseen } = state.real;
  if (card) {
    const title = card.isBlind ? "Which card did you draw?" : `Which ${deckName(card.deck)} card was turned up?`;
    const spot = await askCard(components, title, unseen[card.deck], card.isBlind ? [["I did not see it", null]] : []);
    if (spot !== undefined) change({ do: "draw", card: spot && idOf(spot) });
  } else {
    const cells = currentFrame().board, order = spiral.filter((cell) => !cells[cell]).slice(0, sum(bag));
    const tokens = await askTokens("Which token went on the marked cell?", cells, order, bag);
    if (tokens) change({ do: "tokens", tokens });
  }
}

async function buyBlind(blind) {
  const [seat, slot] = blind.split(":").slice(1).map(Number), [, , deck] = currentFrame().players[seat].reserved[slot];
  const spot = await askCard(components, `Which card is ${state.names[seat]} buying?`, state.real.unseen[deck]);
  if (spot) change({ do: "buy-blind", number: slot, card: idOf(spot) });
}

async function correctCard(wrong) {
  const spot = await askCard(components, "Which card is really there?", state.real.unseen[components.cards[wrong].deck]);
  if (spot) change({ do: "correct", number: idOf(wrong), card: idOf(spot) });
}

async function mend(number) {
  const way = await askWhich(`Move ${number}: ${state.log[number - 1][1]}`,
    [["Enter it again", "again"], ["Add a move that was left out before it", "add"], ["Remove it", "remove"]]);
  if (!way) return;
  await change({ do: "mend", number, wasLeftOut: way === "add" });
  if (way === "remove") await change({ do: "catch-up", number: 1 });
  scrollTo(0, 0);
}

function mendingPanel() {
  const { waiting, trouble, isInserting } = state.real, number = state.log.length + 1, later = waiting - !isInserting;
  const link = (label, dropped) => [button(label, () => change({ do: "catch-up", number: dropped }), { class: "link" }), " "];
  const task = isInserting ? "Enter the move that was left out." : trouble ? `It no longer fits: ${trouble}. Enter it again.` : "Enter it as it was really played.";
  return {
    heading: html("span", { id: "mending" }, `Mending move ${number}`, later > 0 && span("quiet", ` \u00b7 ${counted(later, "later move")} will follow`)),
    words: [html("p", {}, task), html("p", {}, !trouble && link("Cancel", 0), !isInserting && link("Remove this move", 1), later > 0 && link("Forget the later moves", waiting + 1))],
  };
}
