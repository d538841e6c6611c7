// What each player has, and how the last move changed it.
const changeOf = (change) => change && html("small", {}, `${change > 0 ? "+" : "\u2212"}${Math.abs(change)}`);
const bestColour = (player) => Object.entries(player.colourPoints).reduce((best, each) => (each[1] > best[1] ? each : best), [null, 0]);

// A count with its change. One that can win the game has a bar of its progress.
function score(name, now, before, goal, ...label) {
  const attributes = { class: `score ${name}${goal ? " goal" : ""}`, style: goal && `--progress: ${Math.min(100 * now / goal, 100)}%` };
  return html("span", attributes, html("b", {}, String(now)), changeOf(now - before), goal ? `/${goal} ` : " ", ...label);
}

// One colour: the bonus of its cards, and below that its tokens.
// Where nobles and the like count cards, a number of cards that differs from the bonus is shown too.
function stack(box, kind, player, earlier, isMover) {
  const [bonus, cards, tokens, points] = ["bonuses", "counts", "tokens", "colourPoints"].map((key) => player[key][kind] ?? 0);
  const title = `${kind}: a bonus of ${bonus} from ${counted(cards, "card")}, with ${counted(points, "point")}`;
  const hasCards = !["gold", "pearl"].includes(kind) || bonus > 0;
  return div("stack",
    html("span", hasCards ? { class: `bonus tint-${kind}${bonus ? "" : " zero"}`, title } : { class: "bonus none" },
      hasCards && String(bonus), box.countsCards && cards !== bonus && html("sub", {}, `(${cards})`), changeOf(bonus - (earlier.bonuses[kind] ?? 0))),
    html("span", { class: `held${tokens ? "" : " zero"}`, title: counted(tokens, `${kind} token`), "data-spot": isMover && `held:${kind}` },
      pip(kind, tokens), changeOf(tokens - (earlier.tokens[kind] ?? 0))));
}

function playerPanel({ box, names }, frame, before, seat, winners) {
  const [player, earlier] = [frame, before].map((each) => each.players[seat]);
  const isMover = !winners && frame.seat === seat;
  const marks = [winners?.includes(seat) && "winner", !winners && frame.move?.seat === seat && "moved", isMover && "to-move"];
  const { goals } = box, [colour, inColour] = bestColour(player);
  const reserved = player.reserved.map(([spot, isBlind, deck], slot) => (spot ? flagged(piece(box, spot), isBlind && "blind") : faceDown(deck, `blind:${seat}:${slot}`)));
  return html("article", { class: ["panel player", ...marks.filter(Boolean)].join(" "), style: seatStyle(seat) },
    html("header", {}, html("h2", {}, names[seat]),
      marks[0] && span("badge", "Winner"), isMover && span("badge turn", "to move"),
      span("quiet", `${counted(player.cards, "card")}, ${sum(player.tokens)}/${box.tokenLimit} tokens`),
      score("points", player.points, earlier.points, goals.points, "pts")),
    box.privileges && div("scores",
      score("crowns", player.crowns, earlier.crowns, goals.crowns, icon("crown")),
      score("colour", inColour, bestColour(earlier)[1], goals.colour_points, "in ", colour ? icon(colour) : "a colour"),
      score("privileges", player.privileges, earlier.privileges, null, icon("privilege"))),
    div("hand", div("stacks", box.tokens.map((kind) => stack(box, kind, player, earlier, isMover))), div("reserve", reserved)),
    player.tiles.length > 0 && div("won", player.tiles.map((spot) => face(box, spot))));
}

// `before` is the frame that changes are counted from, and `winners` is null until the end.
function drawPlayers(game, frame, before, winners) {
  put("players", game.names.map((_, seat) => playerPanel(game, frame, before, seat, winners)));
}
