// The first page: a form for a new game, and the games that there are already.
const { offer, saved, source } = DATA;
const MOST_BYTES = 700_000;
const seats = new Seats();
const form = { isReal: false, game: offer.usual.game, players: offer.usual.players };
const typedRules = Object.fromEntries(Object.keys(offer.games).map((game) => [game, game === offer.usual.game ? offer.usual.rules : {}]));

function ruleField(rule, rules) {
  const label = capital(rule.name.replaceAll("_", " ")), usual = String(typeof rule.usual === "object" ? rule.usual[form.players] : rule.usual);
  const input = (event) => (rules[rule.name] = event.target.value.trim());
  const control = rule.words.length
    ? html("select", { name: rule.name, input }, rule.words.map((word) => html("option", { selected: word === (rules[rule.name] ?? usual) && "" }, word)))
    : html("input", { name: rule.name, value: rules[rule.name], placeholder: usual, input });
  return html("label", { class: "rule" }, html("span", {}, label, span("quiet", rule.meaning)), control);
}

function moduleSwitches(rule, rules) {
  const change = () => (rules[rule.name] = all("#modules :checked").map((box) => box.value).join(","));
  return div("switch", rule.words.map((word) => html("label", {},
    html("input", { type: "checkbox", class: "unseen", value: word, checked: rules[rule.name]?.split(",").includes(word) && "", change }),
    html("span", {}, capital(word.replaceAll("_", " "))))));
}

function drawForm(changes) {
  Object.assign(form, changes);
  const game = offer.games[form.game], rules = typedRules[form.game];
  form.players = game.players.includes(form.players) ? form.players : game.players[0];
  if (!("players" in changes)) put("size", radios("size", game.players.map((count) => [count, `${count} players`]), form.players, (players) => drawForm({ players })));
  byId("size").hidden = game.players.length === 1;
  seats.draw(form.players, form.isReal ? null : game.opponents);
  put("modules", game.rules.filter((rule) => rule.takesMany).map((rule) => [span("quiet", "Expansions"), moduleSwitches(rule, rules)]));
  put("rules", game.rules.filter((rule) => !rule.takesMany).map((rule) => ruleField(rule, rules)));
  put("custom", form.game === offer.usual.game && offer.custom.length > 0 && `With your own ${offer.custom.join(" and ")}, from the command line.`);
  byId("begun").hidden = !form.isReal;
  put("start", form.isReal ? "Set up the table" : "Deal");
}

async function start(event) {
  event.preventDefault();
  localStorage.setItem(OWN_NAME, seats.own);
  const rules = Object.fromEntries(Object.entries(typedRules[form.game]).filter(([, value]) => value));
  const asked = { settings: { game: form.game, players: form.players, rules }, ...seats.chosen };
  if (!form.isReal) return goToNew(byId("start"), "games", asked);
  const setUp = `/set-up#${encodeURIComponent(JSON.stringify({ ...asked, isMidway: byId("midway").checked }))}`;
  await request("components", asked.settings).then(() => location.assign(setUp), refuse);
}

function gameRow(game, address, ...links) {
  if (game.error) return div("listed", html("p", { class: "quiet" }, game.error));
  const winners = game.result?.winners?.map((seat) => game.names[seat]).join(" and ");
  const outcome = game.result ? `${winners || "Nobody"} won${game.result.points ? `, ${game.result.points.join("\u2013")}` : ""}` : "In progress";
  const when = game.savedAt && new Date(1000 * game.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const facts = [offer.games[game.game]?.title, game.isReal && "a real game", counted(game.moves, "move"), when];
  return div("listed", div("", html("b", {}, game.names.join(" \u00b7 ")), html("p", {}, outcome), html("p", { class: "quiet" }, facts.filter(Boolean).join(" \u00b7 "))),
    links, html("a", { class: "button", href: `${address}/review` }, "Review"));
}

function savedRow(game) {
  const address = `/games/${game.number}`, goesOn = "seat" in game && !game.result;
  return gameRow(game, address, goesOn && html("a", { class: "button primary", href: address }, "Continue"));
}

function drawSource() {
  const number = html("input", { type: "number", min: 0, max: source.count - 1, value: 0, required: "", "aria-label": "Which game" });
  const submit = (event) => {
    event.preventDefault();
    location.assign(`/source/${number.valueAsNumber}/review`);
  };
  byId("source").hidden = false;
  put("source", html("h2", {}, source.name), div("list", source.games.map((game, place) => gameRow(game, `/source/${place}`))),
    source.count > source.games.length && html("form", { class: "listed", submit }, div("", `Games 0 to ${(source.count - 1).toLocaleString()}`), number, html("button", {}, "Review")));
}

function upload({ target }) {
  const [file] = target.files, reader = new FileReader();
  if (file.size > MOST_BYTES) refuse(new Error(`a page opens files of up to ${MOST_BYTES / 1000} kB; \`splendor-sim serve FILE\` takes larger ones`));
  else reader.readAsDataURL(file);
  reader.onload = () => goToNew(target, "uploads", { content: reader.result.split(",")[1] ?? "" });
  target.value = "";
}

put("mode", radios("mode", [[false, "Play here"], [true, "Follow a real game"]], false, (isReal) => drawForm({ isReal })));
put("game", radios("game", Object.entries(offer.games).map(([name, game]) => [name, game.title]), form.game, (game) => drawForm({ game })));
put("seats", seats.node);
drawForm({});
byId("house").open = Object.keys(offer.usual.rules).some((name) => name !== "modules");
put("saved", saved.length ? div("list", saved.map(savedRow)) : html("p", { class: "quiet" }, "Every game is saved here after each move."));
if (source) drawSource();
byId("new-game").addEventListener("submit", start);
byId("upload").addEventListener("change", upload);
