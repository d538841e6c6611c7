// What a move takes flies to its player, and a new card turns over.
const MILLISECONDS_IN_FLIGHT = 520;
const likesMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches && !document.hidden;

// Calls `draw`, which shows the table after the move.
function animated(move, draw) {
  const leaving = move.spots.flatMap((spot) => atSpots([spot]).slice(0, 1)).map((element) => {
    const moving = element.querySelector(":scope.pile > .icon, :scope.cell > .icon") ?? element;
    return { copy: moving.cloneNode(true), from: moving.getBoundingClientRect(), size: getComputedStyle(moving).fontSize };
  });
  draw();
  const to = all(".player .stacks")[move.seat].getBoundingClientRect();
  leaving.forEach(({ copy, from, size }, nth) => {
    copy.removeAttribute("data-spot");
    copy.style.cssText = `width: ${from.width}px; height: ${from.height}px; font-size: ${size}`;
    const flying = document.body.appendChild(html("div", { class: "flying", style: `left: ${from.x}px; top: ${from.y}px`, "aria-hidden": true }, copy));
    const arrival = { translate: `${to.x + to.width / 2 - from.x - from.width / 2}px ${to.y - from.y}px`, scale: 0.5, opacity: 0.3 };
    flying.animate([{}, { scale: 1.15, offset: 0.2 }, arrival], { duration: MILLISECONDS_IN_FLIGHT, delay: 60 * nth, easing: "ease-in-out" }).onfinish = () => flying.remove();
  });
  for (const card of atSpots(move.fresh)) {
    card.animate({ rotate: ["y 90deg", "y 0deg"] }, { duration: 260, delay: MILLISECONDS_IN_FLIGHT / 2, fill: "backwards" });
  }
}
