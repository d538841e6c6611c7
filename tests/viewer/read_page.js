// Presses the right arrow `steps` times, and reports what the page showed before and after each.
(steps) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) => document.querySelector(selector)?.textContent ?? null;
  const ids = (selector) => all(selector).map((piece) => Number(piece.dataset.id));
  const places = (selector, mark) => all(selector).flatMap((each, index) => (each.matches(mark) ? [index] : []));
  const bottom = (selector) => all(selector).at(-1)?.getBoundingClientRect().bottom ?? 0;
  const scores = (name) => all(`.score.${name}`).map((score) => ({
    now: Number(score.querySelector("b").textContent),
    change: Number(score.querySelector("small")?.textContent.replace("\u2212", "-") ?? 0),
  }));
  return Array.from({ length: steps + 1 }, (_, step) => {
    if (step) dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    return {
      ...Object.fromEntries(["counter", "said", "rule", "result", "again", "better"].map((id) => [id, text(`#${id}`)])),
      ...Object.fromEntries(["points", "crowns", "colour", "privileges"].map((name) => [name, scores(name)])),
      names: all(".player h2").map((name) => name.textContent),
      moved: places(".player", ".moved"),
      winners: places(".player", ".winner"),
      market: ids("#market .card[data-id]"),
      fresh: ids("#market .new"),
      prizes: ids("#prizes .tile"),
      board: all(".cell").map((cell) => cell.querySelector("svg")?.getAttribute("aria-label") ?? null),
      taken: places(".cell", ".taken"),
      refilled: places(".cell", ".refilled"),
      drawn: all("#replenish svg").map((each) => each.getAttribute("aria-label")),
      beside: ids("#move .card"),
      scoreboard: all("#scoreboard b").map((each) => Number(each.textContent)),
      lines: all("#points .line").length,
      overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
      bottoms: { board: bottom(".board"), table: bottom("#table"), players: bottom(".player"), controls: all("nav")[0].getBoundingClientRect().top },
      markup: all("img, script").length,
    };
  });
}
