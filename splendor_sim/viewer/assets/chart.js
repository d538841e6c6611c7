// The charts of points and of win chance. Each seat has its own dashes as well as its own colour.
const DASHES = ["none", "7 3", "2 3", "10 3 2 3"];
const MARGIN = { left: 38, right: 10, top: 8, bottom: 18 };
const CHART_HEIGHT = 104;

const line = (seat, d) => svg("path", { d, class: "line", style: seatStyle(seat), "stroke-dasharray": DASHES[seat] });
const lineKey = (name, seat) => html("span", {}, svg("svg", { width: 30, height: 8 }, line(seat, "M0 4H30")), name);

function ticks(last, most) {
  const step = [1, 2, 5, 10, 20, 50, 100, 500, 1000, 10000].find((size) => last / size <= most) ?? last;
  return times(Math.floor(last / step) + 1, (index) => index * step);
}

// Moves run across, and a click goes to one. `marks(x, y)` draws what is plotted.
function chart({ game, at, width, goTo }, { id, title, top, unit, level, marks }) {
  const last = Math.max(game.frames.length - 1, 1);
  const across = width - MARGIN.left - MARGIN.right;
  const x = (move) => MARGIN.left + (move / last) * across;
  const y = (value) => MARGIN.top + (1 - value / top) * (CHART_HEIGHT - MARGIN.top - MARGIN.bottom);
  const rule = (value, kind) => svg("path", { class: kind, d: `M${x(0)} ${y(value)}H${x(last)}` });
  const drawing = svg("svg", { id, viewBox: `0 0 ${width} ${CHART_HEIGHT}`, height: CHART_HEIGHT, role: "img", "aria-label": title },
    ticks(top, 4.5).map((value) => [rule(value, "grid"), svg("text", { x: x(0) - 6, y: y(value) + 4, "text-anchor": "end" }, value + unit)]),
    ticks(last, width / 50).map((move) => svg("text", { x: x(move), y: CHART_HEIGHT - 3, "text-anchor": "middle" }, String(move))),
    rule(level, "level"),
    svg("path", { class: "cursor", d: `M${x(at)} ${y(0)}V${y(top)}` }),
    marks(x, y));
  drawing.addEventListener("click", (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM().inverse());
    const { move } = event.target.dataset;
    goTo(Number(move ?? Math.round(((point.x - MARGIN.left) / across) * last)), Boolean(move));
  });
  return html("figure", {}, html("h2", {}, title), drawing);
}

function pointsChart(view) {
  const { game, at } = view;
  const marks = (x, y) => game.frames[at].players.map((player, seat) => [
    line(seat, `M${x(0)} ${y(game.frames[0].players[seat].points)}${game.frames.map((frame, move) => `H${x(move)}V${y(frame.players[seat].points)}`).join("")}`),
    svg("circle", { cx: x(at), cy: y(player.points), r: 4, fill: `var(--seat-${seat})` }),
  ]).flat();
  const top = Math.max(game.box.goals.points ?? 1, ...game.frames.at(-1).players.map((player) => player.points));
  return chart(view, { id: "points", title: "Points by move", top, unit: "", level: game.box.goals.points ?? 0, marks });
}

// A move rates only its mover. Of two players, that gives the other's chance as well.
function chanceChart(view) {
  const { game } = view;
  const rated = game.frames.flatMap(({ move }, number) => (move?.rating ? [{ number, seat: move.seat, ...move.rating }] : []));
  if (!rated.length) return null;
  const chance = (move, seat) => 100 * (move.seat === seat ? move.rate : 1 - move.rate);
  const marks = (x, y) => [
    ...game.names.map((_, seat) => {
      const known = rated.filter((move) => move.seat === seat || game.names.length === 2);
      return known.length && line(seat, `M${known.map((move) => `${x(move.number)} ${y(chance(move, seat))}`).join("L")}`);
    }),
    ...rated.filter((move) => move.better).map((move) => svg("circle",
      { class: "mistake", cx: x(move.number), cy: y(100 * move.rate), r: 3 + 12 * Math.min(move.better.rate - move.rate, .5), style: seatStyle(move.seat), "data-move": move.number },
      svg("title", {}, `Move ${move.number}. Better: ${move.better.text}`))),
  ];
  const rings = rated.some((move) => move.better) ? " (\u25cb a better move, sized by the loss)" : "";
  return chart(view, { id: "chances", title: `Win chance${rings}`, top: 100, unit: "%", level: 100 / game.names.length, marks });
}
