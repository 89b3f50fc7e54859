// Sends a message to Python and returns the reply: over HTTP, or through the notebook.
const waiting = new Map();
let lastId = 0, nBusy = 0;

addEventListener("message", ({ source, data }) => source === parent && waiting.get(data.id)?.(data.reply));

function throughNotebook(message) {
  const id = ++lastId;
  parent.postMessage({ id, message }, "*");
  return new Promise((resolve) => waiting.set(id, resolve)).finally(() => waiting.delete(id));
}

async function overHttp(message) {
  try {
    const response = await fetch(location.href, { method: "POST", body: JSON.stringify(message) });
    if (response.ok) return await response.json();
    return { error: `${BENCH_WORDS.failed} (${response.status})` };
  } catch {
    return { error: BENCH_WORDS.stopped };
  }
}

function say(text) {
  document.getElementById("message").textContent = text;
}

// Returns null after showing an error. `isQuiet` work has no progress bar, and clears no message.
async function ask(message, isQuiet = false) {
  const busy = (change) => document.body.classList.toggle("busy", (nBusy += isQuiet ? 0 : change) > 0);
  busy(1);
  const reply = await ("notebook" in document.body.dataset ? throughNotebook : overHttp)(message);
  busy(-1);
  if (reply.error || !isQuiet) say(reply.error ?? "");
  return reply.error ? null : reply;
}

// Runs one call at a time. Of those that arrive meanwhile, only the last is run.
function latestOnly(work) {
  let running = false, next = null;
  return async (...given) => {
    next = given;
    if (running) return;
    running = true;
    try {
      while (next) {
        const now = next;
        next = null;
        await work(...now);
      }
    } finally {
      running = false;
    }
  };
}
