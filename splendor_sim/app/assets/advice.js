// Advice comes at once from a short search, and is replaced as longer ones end.
let advisedVersion = null;

const chanceOf = (hint) => (hint.proven ? `Sure ${hint.proven}` : percent(hint.rate));
const playHint = (hint) => change(hint.typed ? { do: "move", text: hint.typed } : { do: "choose", actions: hint.actions });

function markHint(hint) {
  mark("advised", hint?.spots ?? []);
  mark("about", hint?.about ?? []);
}

function clearAdvice() {
  advisedVersion = null;
  byId("advice").hidden = true;
  byId("hint").setAttribute("aria-pressed", false);
  put("tip");
  markHint(null);
}

function drawAdvice({ moves, plan, isClose, judge, positions, stages }, stage) {
  const [best] = moves, isFinal = stage === stages - 1;
  const row = (hint) => html("div", { class: "hint", pointerenter: () => markHint(hint), focusin: () => markHint(hint), pointerleave: () => markHint(best) },
    html("b", {}, chanceOf(hint)), html("p", {}, capital(hint.text), hint === best && hint.reason && html("i", {}, hint.reason)), button("Play", () => playHint(hint)));
  const goals = plan.filter(({ spot }) => spot in state.box.faces);
  put("advice",
    html("h2", {}, "Advice ", span("quiet", `${judge}'s win chances, from ${positions.toLocaleString()} positions${isFinal ? "" : " so far\u2026"}`)),
    moves.map(row),
    isClose && isFinal && html("p", { class: "quiet" }, "The first two are too close to call."),
    goals.length > 0 && [html("h2", {}, "Plan ", span("quiet", "how often each is won, in games played on from here")),
      div("plan", goals.map(({ spot, share }) => html("figure", {}, face(state.box, spot), percent(share))))]);
  byId("advice").dataset.stage = isFinal ? "final" : stage;
  put("tip", html("b", {}, chanceOf(best)), html("p", {}, capital(best.text)), button("Play", () => playHint(best)));
  markHint(best);
}

async function advise() {
  const version = (advisedVersion = state.version);
  const say = (...words) => advisedVersion === version && ["advice", "tip"].forEach((id) => put(id, html("p", {}, words.map((each) => each.cloneNode?.(true) ?? each))));
  byId("advice").hidden = false;
  byId("hint").setAttribute("aria-pressed", true);
  say("Thinking\u2026");
  try {
    for (let stage = 0, stages = 1; stage < stages; stage++) {
      const advice = await request(`${GAME}/advice?version=${version}&stage=${stage}`, null, (progress) => progress && !stage && say(...progressOf(progress)));
      if (advisedVersion !== version) return;
      drawAdvice(advice, stage);
      ({ stages } = advice);
    }
  } catch (error) {
    if (error.status !== 409) say(sentence(error.message));
  }
}
