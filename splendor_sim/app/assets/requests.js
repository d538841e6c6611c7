// Asking the server, and telling the person of waits, refusals and questions.
document.body.append(html("div", { id: "notices" }, html("div", { id: "waiting", role: "status" }), html("div", { id: "refusal", role: "alert" })), html("dialog", { id: "dialog" }));
if (location.search) history.replaceState(null, "", location.pathname + location.hash); // The key is in a cookie by now.

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const progressOf = ({ text, done, total }) => [text, html("progress", total ? { value: done, max: total } : {})];

// Gives the server's answer. While that is 202, `onWait` is shown the progress, and it asks again.
async function request(path, body, onWait = (progress) => put("waiting", progress && progressOf(progress))) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    for (;;) {
      const response = await fetch(`/api/${path}`, options).catch(() => {
        throw new Error("the server does not answer; your games are saved, so start it again");
      });
      const answer = await response.json().catch(() => ({ error: `the server failed, with status ${response.status}` }));
      if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
      if (response.status !== 202) return answer;
      onWait(answer);
      await pause(50);
    }
  } finally {
    onWait(null);
  }
}

function refuse(error) {
  const notice = error && [sentence(error.message), button("\u00d7", () => refuse(null), { "aria-label": "Dismiss", class: "link" })];
  put("refusal", notice);
}

// Makes a request that starts a game, and goes to that game. Meanwhile its button rests.
async function goToNew(control, path, body) {
  control.disabled = true;
  refuse(null);
  try {
    location.assign((await request(path, body)).address);
  } catch (error) {
    refuse(error);
  }
  control.disabled = false;
}

// Opens the dialog, and gives what its content passes to `answer`, or undefined if it is dismissed.
let dismiss = () => {};
function ask(title, content) {
  const dialog = byId("dialog");
  dismiss();
  return new Promise((resolve) => {
    const answer = (value) => {
      dismiss = () => {};
      dialog.close();
      resolve(value);
    };
    dismiss = () => answer(undefined);
    put("dialog", html("header", {}, html("h2", { id: "question", tabindex: -1, autofocus: "" }, title), button("\u00d7", () => dismiss(), { "aria-label": "Close" })), content(answer));
    dialog.showModal();
  });
}
byId("dialog").setAttribute("aria-labelledby", "question");
byId("dialog").addEventListener("cancel", () => dismiss());
byId("dialog").addEventListener("click", (event) => event.target === byId("dialog") && dismiss());

// Asks for one of some answers, each a label and a value.
const askWhich = (title, answers) => ask(title, (answer) => div("answers", answers.filter(Boolean).map(([label, value]) => button(label, () => answer(value)))));
