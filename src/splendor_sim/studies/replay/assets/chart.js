// The score chart. Each seat has its own dashes as well as its own colour.
const DASHES = ["none", "7 3", "2 3", "10 3 2 3"];
const MARGIN = { left: 26, right: 10, top: 10, bottom: 20 };
const CHART_HEIGHT = 150;

const seatStyle = (seat) => `--seat: var(--seat-${seat})`;
const line = (seat, d) => svg("path", { d, class: "line", style: seatStyle(seat), "stroke-dasharray": DASHES[seat] });
const lineKey = (name, seat) => html("span", {}, svg("svg", { width: 30, height: 8 }, line(seat, "M0 4H30")), name);

function ticks(last, most) {
  const step = [1, 2, 5, 10, 20, 50, 100, 500, 1000, 10000].find((size) => last / size <= most);
  return times(Math.floor(last / step) + 1, (index) => index * step);
}

function chart(game, at, width, goTo) {
  const last = game.frames.length - 1;
  const top = Math.max(game.goals.points, ...game.frames[last].players.map((player) => player.points));
  const across = width - MARGIN.left - MARGIN.right;
  const x = (move) => MARGIN.left + (move / last) * across;
  const y = (points) => MARGIN.top + (1 - points / top) * (CHART_HEIGHT - MARGIN.top - MARGIN.bottom);
  const level = (points, kind) => svg("path", { class: kind, d: `M${x(0)} ${y(points)}H${x(last)}` });
  const steps = (seat) => game.frames.map((frame, move) => `H${x(move)}V${y(frame.players[seat].points)}`).join("");
  const label = `Points by move. ${game.result}`;
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${CHART_HEIGHT}`, height: CHART_HEIGHT, role: "img", "aria-label": label },
    ticks(top, 5).map((points) => [level(points, "grid"), svg("text", { x: x(0) - 6, y: y(points) + 4, "text-anchor": "end" }, String(points))]),
    ticks(last, width / 50).map((move) => svg("text", { x: x(move), y: CHART_HEIGHT - 4, "text-anchor": "middle" }, String(move))),
    level(game.goals.points, "goal"),
    svg("path", { class: "cursor", d: `M${x(at)} ${y(0)}V${y(top)}` }),
    game.names.map((_, seat) => line(seat, `M${x(0)} ${y(0)}${steps(seat)}`)),
    game.frames[at].players.map((player, seat) => svg("circle", { cx: x(at), cy: y(player.points), r: 4, fill: `var(--seat-${seat})` })));
  drawing.addEventListener("click", (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM().inverse());
    goTo(Math.round(((point.x - MARGIN.left) / across) * last));
  });
  return drawing;
}
