// The server holds every conversation. Each request returns them whole, and the page draws them.
// Text from anywhere goes into the page as text nodes, never as markup.

const HIKERS_EXAMPLES = [
  "Map the fires near PCT Washington section J",
  "Zoom in on the closest fire",
  "PCT mile 2396 nobo, what's ahead?",
  "Weather at Stevens Pass",
  "Text me if a fire starts within 10 mi of PCT WA section J",
  "ROUTE",
  "Fires along my route",
  "Share my location as Ana",
];
const HOME_EXAMPLES = ["Where is she?", "Is she near the fire?", "Weather there tomorrow?", "UNSHARE"];
const BRAINS = {
  claude: "Claude chose what to say, and the service worded it",
  rules: "The rule brain chose what to say, and the service worded it",
};

const byId = (id) => document.getElementById(id);
let state = null;
let device = "phone";
let chosen = null; // index of the turn whose calls are shown; null follows the latest
let drawn = 0; // entries of the thread that are on the screen
let read = null; // by handset, how many of its texts have been on the screen

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, body && { ...post, body: JSON.stringify(body) }).catch(() => {
    throw new Error("No answer. Is trailtext serve still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** One request at a time. Returns whether it succeeded. */
async function update(path, body) {
  setBusy(true);
  byId("problem").hidden = true;
  try {
    state = await request(path, body);
    return true;
  } catch (error) {
    Object.assign(byId("problem"), { hidden: false, textContent: error.message });
    return false;
  } finally {
    setBusy(false);
    if (state) draw();
  }
}

function setBusy(busy) {
  document.body.setAttribute("aria-busy", busy);
  for (const control of document.querySelectorAll("aside button, form button, #devices")) {
    control.disabled = busy;
  }
}

async function send(text) {
  const dots = element("div", { className: "bubble in typing" }, ...[1, 2, 3].map(() => element("i")));
  const pending = element("div", { className: "entry pending" }, bubble("out", text), dots);
  byId("thread").append(pending);
  showLatest();
  chosen = null;
  return update("/api/text", { device, text, position: byId("position").value });
}

async function wait(hours) {
  const count = () => Object.keys(state.threads).flatMap(received).length;
  const before = count();
  byId("ran").textContent = "Running the schedules…";
  const succeeded = await update("/api/clock", { hours });
  const sent = count() - before;
  const outcome = sent ? `${sent} ${sent === 1 ? "message" : "messages"} sent` : "nothing to send";
  byId("ran").textContent = succeeded ? `The schedules ran: ${outcome}.` : "The schedules did not run.";
}

function received(handset) {
  return state.threads[handset].flatMap((entry) => entry.replies);
}

function drawUnread() {
  read ??= Object.fromEntries(Object.keys(state.threads).map((one) => [one, received(one).length]));
  read[device] = received(device).length;
  for (const input of document.querySelectorAll("#devices input")) {
    const count = received(input.value).length - read[input.value];
    const badge = input.parentElement.querySelector(".unread");
    Object.assign(badge, { hidden: !count, textContent: count, title: `${count} unread` });
  }
}

/** The person at home is offered the hiker's latest code, as if it had been passed on. */
function drawExamples() {
  const toTheHiker = ["phone", "inreach"].flatMap(received).sort((a, b) => a.order - b.order);
  const follow = toTheHiker.flatMap((reply) => reply.text?.match(/FOLLOW \d\w{7}/) ?? []).at(-1);
  const texts = device === "home" ? [follow ?? "FOLLOW", ...HOME_EXAMPLES] : HIKERS_EXAMPLES;
  byId("examples").replaceChildren(
    ...texts.map((text) => element("button", { onclick: () => onExample(text) }, text)),
  );
}

function draw() {
  const { now, label } = state;
  byId("label").textContent = label ?? "Live data";
  byId("time").textContent = now.time;
  byId("now").textContent = `${now.day}, ${now.time} ${now.zone}`;
  byId("clock").hidden = label === null;

  const thread = state.threads[device];
  byId("thread").querySelector(".pending")?.remove();
  byId("thread").append(...thread.slice(drawn).map((_, at) => entry(thread, drawn + at)));
  drawn = thread.length;
  showLatest();
  drawUnread();
  drawExamples();
  drawCalls();
}

function entry(thread, index) {
  const { at, text, tail, replies, silence } = thread[index];
  const unasked = text === undefined;
  const isLater = JSON.stringify(at) !== JSON.stringify(thread[index - 1]?.at);
  const stamp = `${at.day}, ${at.time}${unasked ? " · unasked" : ""}`;
  const sent = unasked ? null : bubble("out", text, tail && element("small", {}, tail));
  if (sent) {
    Object.assign(sent, { tabIndex: 0, title: "Show its tool calls" });
    sent.addEventListener("focus", () => {
      chosen = index;
      drawCalls();
    });
  }
  return element(
    "div",
    { className: unasked ? "entry unasked" : "entry" },
    (isLater || unasked) && element("p", { className: "stamp" }, stamp),
    sent,
    ...replies.map((reply) => (reply.picture ? picture(reply) : bubble("in", ...linked(reply.text)))),
    silence && element("p", { className: "stamp silence" }, `No reply: ${silence}.`),
  );
}

function bubble(side, ...children) {
  return element("div", { className: `bubble ${side}` }, ...children);
}

function link(href, child, className = "") {
  return element("a", { href, className, target: "_blank", rel: "noreferrer" }, child);
}

/** Only our own pages become links. */
function linked(text) {
  return text
    .split(/(\s+)/)
    .map((word) => (word.startsWith(`${state.webUrl}/`) ? link(word, word) : word));
}

function picture({ picture: src, page }) {
  const image = element("img", { src, alt: "The map. Opens its page.", onload: showLatest });
  return link(page ?? src, image, "picture");
}

/** Scrolls toward the end, but a reply's first text matters most, and stays in the top third. */
function showLatest() {
  const thread = byId("thread");
  const latest = thread.lastElementChild;
  if (!latest) return;
  const below = (one) => one.getBoundingClientRect().top - thread.getBoundingClientRect().top;
  const answer = latest.querySelector(".in, .picture, .silence") ?? latest;
  thread.scrollTop += Math.max(below(latest) - 6, below(answer) - thread.clientHeight / 3);
}

function drawCalls() {
  const thread = state.threads[device];
  const turn = thread[chosen] ?? thread.findLast((one) => one.calls);
  byId("brain").textContent = (!turn?.isReport && BRAINS[turn?.brain]) || "";
  if (!turn?.calls.length) {
    const why = turn
      ? turn.isReport
        ? "This is a report on a hiker. The service made it with no model, and kept none of its calls."
        : "No tool was called for this text."
      : "Each tool call will appear here, with the bytes that the model may read and the bytes kept from it.";
    byId("calls").replaceChildren(element("p", { className: "card empty" }, why));
    return;
  }
  const total = (key) => turn.calls.reduce((sum, call) => sum + call[key], 0);
  const widest = Math.max(...turn.calls.map((call) => call.seenBytes + call.keptBytes));
  const figure = (kind, count, caption) =>
    element("p", { className: kind }, element("b", {}, bytes(count)), caption);
  const firstOwn = turn.calls.find((one) => one.own);
  const rows = turn.calls.flatMap((one) => [
    one === firstOwn && element("h3", {}, "The service's own calls"),
    call(one, widest),
  ]);
  byId("calls").replaceChildren(
    element(
      "div",
      { className: "totals" },
      figure("seen", total("seenBytes"), "that the model may read"),
      figure("kept", total("keptBytes"), "kept from the model"),
    ),
    element("div", { className: "card list" }, ...rows),
  );
}

function call({ name, arguments: given, result, seenBytes, keptBytes, kept }, widest) {
  const bar = (className, count) => {
    const made = element("i", { className });
    made.style.width = `${(100 * count) / widest}%`;
    return count > 0 && made;
  };
  const summary = element(
    "summary",
    {},
    element("span", { className: "name" }, element("code", {}, name), " ", Object.values(given ?? {}).join(", ")),
    element("span", { className: "bars" }, bar("seen", seenBytes), bar("kept", keptBytes)),
    element("span", { className: "size seen" }, seenBytes ? bytes(seenBytes) : "–"),
    element("span", { className: "size kept", title: kept }, keptBytes ? bytes(keptBytes) : "–"),
  );
  const whole = JSON.stringify({ arguments: given, result, ...(kept && { kept }) }, null, 2);
  return element("details", {}, summary, element("pre", {}, whole));
}

function bytes(count) {
  if (count < 1000) return `${count} B`;
  return count < 1e6 ? `${(count / 1e3).toFixed(1)} kB` : `${(count / 1e6).toFixed(1)} MB`;
}

function onExample(text) {
  document.querySelector(".handset").scrollIntoView({ block: "nearest" });
  send(text);
}

byId("composer").addEventListener("submit", async (event) => {
  event.preventDefault();
  const field = byId("text");
  const text = field.value.trim();
  field.value = "";
  if (text && !(await send(text))) field.value ||= text;
});

byId("clock").addEventListener("click", ({ target }) => {
  if (target.dataset.hours) wait(Number(target.dataset.hours));
});

byId("devices").addEventListener("change", ({ target }) => {
  device = document.body.dataset.device = target.value;
  [chosen, drawn] = [null, 0];
  byId("problem").hidden = true;
  byId("thread").replaceChildren();
  if (state) draw();
});

if (await update("/api/state")) byId("position").value = state.position;
