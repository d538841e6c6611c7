// What a review says first: where the game turned, the turning points by size, and whose view it is.
const lossOf = ({ rating }) => rating.better.rate - rating.rate;
const numberedMoves = (game) => game.frames.slice(1).map(({ move }, index) => ({ ...move, number: index + 1 }));
const turningPoints = (game) => numberedMoves(game).filter((move) => move.rating?.better).sort((one, other) => lossOf(other) - lossOf(one));

function unratedNote(game) {
  const unrated = numberedMoves(game).filter((move) => move.unrated);
  if (!unrated.length) return "";
  const which = unrated.length > 1 ? `${unrated.length} moves are not rated, from move` : "One move is not rated, move";
  return `${which} ${unrated[0].number}: ${unrated[0].unrated}`;
}

function drawOpening(game, showBetter) {
  const { review } = game;
  byId("opening").hidden = !review;
  byId("habits").hidden = !review?.habits.length;
  document.body.classList.toggle("reviewed", Boolean(review));
  if (!review) return;
  const point = (move) => button([html("b", {}, `\u2212${percent(lossOf(move))}`), ` move ${move.number} `, span("who", game.names[move.seat])],
    () => showBetter(move.number), { class: "point", style: seatStyle(move.seat), "data-move": move.number });
  put("opening",
    html("h2", { id: "headline" }, review.headline),
    review.lesson && html("p", { id: "lesson" }, review.lesson),
    html("div", { id: "turning-points", role: "group", "aria-label": "Turning points, the largest first" }, turningPoints(game).map(point)),
    html("p", { id: "judgement", class: "quiet" }, [review.judgement, unratedNote(game), ...review.cautions].join(" ")));
  const cells = (tag, ...texts) => html("tr", {}, texts.map((text) => html(tag, {}, text)));
  put("habits", [...new Set(review.habits.map((row) => row.strategy))].map((name) => html("table", {},
    cells("th", `Habits of ${name}`, "Here", "Judge", "Of loss"),
    review.habits.filter((row) => row.strategy === name).map((row) => cells("td", capital(row.habit), String(Math.round(row.value)), row.judge_value.toFixed(1), percent(row.share))))),
  html("p", { class: "quiet" }, "The judge's figures are from its own games on this set-up. A move's loss can count for several habits."));
}
