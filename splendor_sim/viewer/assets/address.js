// The address, #game=3&move=12, follows the page. Each game chosen is a step in the history.
// Browsers refuse an address that changes many times a second, so quick steps are written together.
const MILLISECONDS_A_WRITE = 350;
let unwritten = null, resting = null;

function writeAddress(game, move, isBetterShown, isNewStep) {
  if (isNewStep) flushAddress();
  const address = new URL(location.href);
  address.hash = `game=${game.key}&move=${move}${isBetterShown ? "&better" : ""}`;
  if (isNewStep) return history.pushState(null, "", address);
  unwritten = address;
  if (resting === null) flushAddress();
}

function flushAddress() {
  clearTimeout(resting);
  resting = unwritten && setTimeout(flushAddress, MILLISECONDS_A_WRITE);
  if (unwritten) history.replaceState(null, "", unwritten);
  unwritten = null;
}

// The game and the move that the address asks for, with a note if the page cannot show them.
function readAddress(games) {
  unwritten = null;
  const asked = new URLSearchParams(location.hash.slice(1));
  const key = asked.get("game") ?? games[0].key;
  const game = games.find((each) => each.key === key);
  if (!game) return { game: games[0], move: 0, note: `Game ${key} is not in this file, so this is game ${games[0].key}.` };
  const move = asked.get("move"), last = game.frames.length - 1;
  if (move === null) return { game, move, note: "" };
  if (/^\d+$/.test(move) && Number(move) <= last) return { game, move: Number(move), wantsBetter: asked.has("better"), note: "" };
  return { game, move: Number(move) > last ? last : 0, note: `Game ${key} has ${counted(last, "move")}, and no move ${move}.` };
}
