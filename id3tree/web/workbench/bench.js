// Turns the user's acts into messages, and shows the replies. Python does all the learning.
let version = Number(byId("tools").dataset.version);
let shownNode = null;
let changing = false;

const here = () => ({ node: Number(selected.id), version });

const showPanel = latestOnly(async (column) => {
  const asked = here();
  const reply = await ask({ do: "panel", ...asked, column });
  if (!reply || asked.version !== version || asked.node !== here().node) return;
  panel.show(reply.html);
  byId("panel").dataset.node = asked.node;
  if (column !== undefined) byId("preview").focus();
});

onSelect = (node) => {
  if (node === shownNode) return;
  shownNode = node;
  delete byId("panel").dataset.node;
  showPanel();
};

const showScores = latestOnly(async () => {
  const asked = version;
  const reply = await ask({ do: "scores" }, true);
  if (!reply || asked !== version) return;
  byId("scores").innerHTML = reply.html;
  byId("scores").ariaBusy = "false";
});

function showTree(node) {
  readCards(String(node));
  byId("caption").textContent = BENCH_WORDS.invite;
}

async function change(how, more = {}) {
  if (changing) return;
  changing = true;
  const reply = await ask({ do: "change", how, ...here(), ...more });
  changing = false;
  if (!reply) return;
  const focused = byId("tools").contains(document.activeElement) && document.activeElement.id;
  const fresh = new DOMParser().parseFromString(reply.html, "text/html");
  for (const part of ["#tools", "[role=tree]", "#small-print", "#row", "#code"]) {
    document.querySelector(part).replaceWith(fresh.querySelector(part));
  }
  version = reply.version;
  showTree(reply.selected);
  (byId(focused) ?? selected.card).focus({ preventScroll: true });
  byId("scores").ariaBusy = "true";
  showScores();
}

// The split as the preview's controls have it. Until one is touched, it is the column's best.
function previewed() {
  const { column, touched } = byId("preview").dataset;
  const split = { column: Number(column) };
  if (!touched) return split;
  if (byId("threshold")) return { ...split, threshold: byId("threshold").value };
  const groups = [];
  for (const each of byId("preview").querySelectorAll("select")) (groups[each.value] ??= []).push(Number(each.dataset.code));
  return { ...split, groups: groups.filter(Boolean) };
}

const showPreview = latestOnly(async (dragged) => {
  const preview = byId("preview"), slider = byId("slider");
  preview.dataset.touched = "yes";
  const reply = await ask({ do: "preview", ...here(), ...previewed(), dragged });
  if (!reply || !preview.isConnected) return;
  byId("outcome").innerHTML = reply.html;
  if (!slider) return;
  if (dragged) byId("threshold").value = reply.threshold;
  else slider.value = reply.position;
  byId("cut").style.left = `${(100 * (slider.value - slider.min)) / (slider.max - slider.min)}%`;
});

async function download(what) {
  const file = await ask({ do: "download", what, dialect: byId("dialect").value });
  if (!file) return;
  const href = URL.createObjectURL(new Blob([file.text]));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  // Until a node's own panel arrives, the buttons on show belong to the last one.
  const isOutdated = byId("panel").contains(button) && byId("panel").dataset.node !== selected.id;
  if (!button || button.ariaDisabled === "true" || isOutdated) return;
  const { how, take, pick, file } = button.dataset;
  if (how) change(how, how === "split" ? previewed() : {});
  else if (take) change("split", { column: Number(take) });
  else if (pick) showPanel(Number(pick));
  else if (file) download(file);
  else if (button.id === "copy") {
    // A notebook's frame may not use the newer clipboard interface.
    getSelection().selectAllChildren(byId("code"));
    say(document.execCommand("copy") ? BENCH_WORDS.copied : BENCH_WORDS.copy);
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "slider") showPreview([target.valueAsNumber, target.max - target.min]);
  if (target.id === "size") byId("size-now").value = target.value;
});

document.addEventListener("change", async ({ target }) => {
  if (target.id === "size") change("size", { size: target.valueAsNumber });
  else if (target.id === "threshold" || target.dataset.code) showPreview();
  else if (target.type === "checkbox") {
    document.body.classList.toggle("guessing", byId("guess").checked);
    await ask({ do: "settings", hides_gains: byId("guess").checked, grows: byId("grows").checked });
    if (target.id === "guess") showPanel();
  }
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const reply = await ask({ do: "follow", cells: [...byId("row").querySelectorAll("input")].map((each) => each.value) });
  if (!reply) return;
  const node = nodes.get(String(reply.node));
  if (node) stepTo(splits.length, node);
  byId("caption").textContent = reply.said;
  document.querySelector(".explorer").scrollIntoView({ block: "nearest" });
});

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isTyping(event)) return;
  event.preventDefault();
  change(event.shiftKey ? "redo" : "undo");
});

delete pageKeys["["];
showTree(byId("tools").dataset.selected);
showScores();
