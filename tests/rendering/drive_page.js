// Uses the page in a frame of a given width as a person would, and reports what it showed.
function drive(frame, steps) {
  const page = frame.contentDocument;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const text = (selector) => page.querySelector(selector)?.textContent ?? null;
  const errors = [];
  frame.contentWindow.addEventListener("error", (event) => errors.push(event.message));
  const act = {
    key: (key) => page.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })),
    click: (id) => page.getElementById(id).click(),
    pointAtChart(share) {
      const { left, width, top } = page.querySelector("#chart .goal").getBoundingClientRect();
      page.querySelector("#chart svg").dispatchEvent(new MouseEvent("click", { clientX: left + share * width, clientY: top }));
    },
    slide(value) {
      page.getElementById("slider").value = value;
      page.getElementById("slider").dispatchEvent(new Event("input"));
    },
    choose(index) {
      page.getElementById("chooser").selectedIndex = index;
      page.getElementById("chooser").dispatchEvent(new Event("change"));
    },
  };
  const seen = steps.map(([action, argument], step) => {
    act[action](argument);
    return {
      counter: text("#counter"),
      said: text("#said"),
      rule: text("#rule"),
      result: text("#result"),
      names: all(".player h2").map((name) => name.textContent),
      points: all(".points b").map((points) => Number(points.textContent)),
      market: all("#market .card[data-id]").map((card) => Number(card.dataset.id)),
      fresh: all("#market .new").map((card) => Number(card.dataset.id)),
      prizes: all("#prizes .tile").map((tile) => Number(tile.dataset.id)),
      board: all(".cell").map((cell) => cell.querySelector("svg")?.getAttribute("aria-label") ?? null),
      taken: all(".cell").flatMap((cell, index) => (cell.matches(".taken") ? [index] : [])),
      lines: all("#chart .line").length,
      playing: page.querySelector("#play use").getAttribute("href") === "#icon-pause",
      // Measuring lays the page out, which is slow.
      overflow: step % 10 ? 0 : page.documentElement.scrollWidth - page.documentElement.clientWidth,
      markup: all("img, script").length,
    };
  });
  document.body.textContent = btoa(encodeURIComponent(JSON.stringify({ seen, errors })));
}
