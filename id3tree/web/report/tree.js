// Lays the cards out from left to right, and lets the reader select, fold and grow them.
const CARD_WIDTH = 176, BEND = 36, LEAF_PITCH = 47, QUESTION_PITCH = 94;
const WIDEST_BRANCH = 22, LEGIBLE_SCALE = 0.7, PAUSE_MS = 1500;

const byId = (id) => document.getElementById(id);
const viewport = new Viewport(byId("window"), byId("canvas"));

// In reading order, so a parent comes before its children.
const nodes = new Map();
for (const card of document.querySelectorAll(".node")) {
  const { id, parent, turn, folded } = card.dataset;
  const node = { id, card, parent: nodes.get(parent), children: [], turn: Number(turn) };
  node.folded = folded !== undefined;
  node.depth = node.parent ? node.parent.depth + 1 : 0;
  node.parent?.children.push(node);
  nodes.set(id, node);
}
const root = nodes.get("0");
const splits = [...nodes.values()].filter((node) => node.children.length);
splits.sort((a, b) => a.turn - b.turn);

let step = splits.length;
let selected = root;
let visible = [];
let size;
let timer = null;

// Until the player has made its split, a node is a leaf.
const isSplit = (node) => node.turn < step;
const isOpen = (node) => isSplit(node) && !node.folded;

function pathTo(node) {
  const path = [];
  for (; node; node = node.parent) path.push(node);
  return path;
}

function layOut() {
  const columns = [];
  let height = 0;
  visible = [];
  for (const node of nodes.values()) {
    const { card, parent, depth } = node;
    card.hidden = Boolean(parent) && (parent.card.hidden || !isOpen(parent));
    if (card.hidden) continue;
    visible.push(node);
    const asks = node.children.length ? isSplit(node) : Boolean(card.querySelector(".asks"));
    card.classList.toggle("question", asks);
    card.ariaExpanded = isSplit(node) ? String(isOpen(node)) : null;
    columns[depth] = Math.max(columns[depth] ?? 0, node.labelWidth);
    if (isOpen(node)) continue;
    const pitch = asks ? QUESTION_PITCH : LEAF_PITCH;
    node.y = height + pitch / 2;
    height += pitch;
  }
  // From the widest label in each column to the place of its cards.
  columns.forEach((label, depth) => {
    columns[depth] = depth && columns[depth - 1] + CARD_WIDTH + BEND + label + 16;
  });
  for (const node of [...visible].reverse()) {
    if (isOpen(node)) node.y = (node.children[0].y + node.children.at(-1).y) / 2;
    node.x = columns[node.depth];
    Object.assign(node.card.style, { left: `${node.x}px`, top: `${node.y}px` });
  }
  size = { width: columns.at(-1) + CARD_WIDTH + 16, height };
}

function drawBranches() {
  const taken = new Set(pathTo(selected));
  // The path to the selected node is drawn last, to lie on top.
  const ends = visible.slice(1).sort((a, b) => taken.has(a) - taken.has(b));
  const paths = ends.map((node) => {
    const { parent, card, x, y } = node;
    const start = parent.x + CARD_WIDTH, turn = start + BEND / 2 + 8;
    const path = document.createElementNS(byId("branches").namespaceURI, "path");
    path.setAttribute("d", `M${start} ${parent.y}C${turn} ${parent.y} ${turn} ${y} ${start + BEND + 8} ${y}H${x}`);
    path.setAttribute("stroke-width", Math.max(1.5, WIDEST_BRANCH * card.dataset.share));
    path.classList.toggle("taken", taken.has(node));
    path.classList.toggle("other", card.classList.contains("other"));
    return path;
  });
  byId("branches").replaceChildren(...paths);
}

function select(node) {
  Object.assign(selected.card, { ariaSelected: null, tabIndex: -1 });
  Object.assign(node.card, { ariaSelected: "true", tabIndex: 0 });
  selected = node;
  const panel = byId("panel");
  panel.innerHTML = byId(`panel-${node.id}`).textContent;
  // The worksheet's heading and counts introduce the whole panel.
  const [heading, counts] = panel.querySelector(".sheet").children;
  panel.prepend(heading, node.card.querySelector(".bar").cloneNode(true), counts);
  panel.scrollTop = 0;
  drawBranches();
  viewport.reveal(node.card);
}

function focus(node) {
  if (!node) return;
  select(node);
  node.card.focus({ preventScroll: true });
}

// Changes the layout, and keeps this node where it is on the screen.
function rearrange(node, change) {
  const { x, y } = node;
  change();
  layOut();
  viewport.pan((x - node.x) * viewport.scale, (y - node.y) * viewport.scale);
  drawBranches();
}

function fold(node) {
  if (isSplit(node)) rearrange(node, () => (node.folded = !node.folded));
}

// Takes the tree to a number of splits, with `node` or else the last of them in view.
function grow(to, node) {
  const hadFocus = byId("window").contains(document.activeElement);
  step = Math.max(0, Math.min(to, splits.length));
  const last = splits[step - 1];
  byId("caption").textContent = caption(node ? null : last);
  node ??= last ?? root;
  for (const above of pathTo(node)) above.folded = false;
  layOut();
  viewport.fit(size, LEGIBLE_SCALE);
  // The new branches come into view first, so that the node itself wins if both can't fit.
  if (node === last) for (const child of [...node.children].reverse()) viewport.reveal(child.card);
  (hadFocus ? focus : select)(node);
  byId("step").value = step;
  byId("back").ariaDisabled = String(step === 0);
  byId("forward").ariaDisabled = String(step === splits.length);
  if (step === splits.length) pause();
}

function caption(split) {
  if (step === 0) return `With no split, every row gets ${root.card.querySelector(".says").textContent}.`;
  if (!split) return "Select a node to see why it splits, or press Grow to watch the tree being built.";
  const [name, ...scores] = [...split.card.querySelector(".asks").children].map((line) => line.textContent);
  return `Split ${step} of ${splits.length}: node ${split.id} asks ${name} (${scores.join("; ")})`;
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Grow";
}

function play() {
  if (timer) return pause();
  timer = setInterval(() => grow(step + 1), PAUSE_MS);
  byId("play").textContent = "Pause";
  if (step === splits.length) grow(0);
}

function stepTo(to, node) {
  pause();
  grow(to, node);
}

const buttons = {
  back: () => stepTo(step - 1),
  forward: () => stepTo(step + 1),
  play,
  "zoom-in": () => viewport.zoom(1.25),
  "zoom-out": () => viewport.zoom(0.8),
  fit: () => viewport.fit(size),
  unfold: () => rearrange(selected, () => splits.forEach((node) => (node.folded = false))),
};
const pageKeys = { "[": "back", "]": "forward", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "fit" };
const treeKeys = {
  ArrowDown: () => focus(visible[visible.indexOf(selected) + 1]),
  ArrowUp: () => focus(visible[visible.indexOf(selected) - 1]),
  ArrowRight: () => (isOpen(selected) ? focus(selected.children[0]) : fold(selected)),
  ArrowLeft: () => focus(selected.parent),
  Home: () => focus(root),
  End: () => focus(visible.at(-1)),
  Enter: () => fold(selected),
  " ": () => fold(selected),
};

for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
byId("step").addEventListener("input", (event) => stepTo(event.target.valueAsNumber));

addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const inTree = byId("window").contains(event.target);
  const action = buttons[pageKeys[event.key]] ?? (inTree && treeKeys[event.key]);
  if (!action || isShortcut) return;
  event.preventDefault();
  action();
});

byId("window").addEventListener("click", ({ target, detail }) => {
  const node = nodes.get(target.closest(".node")?.dataset.id);
  // A screen reader's click has no `detail`, and no press comes before it.
  if (!node || (viewport.dragged && detail)) return;
  pause();
  focus(node);
  if (target.matches(".fold")) fold(node);
});

byId("rules").addEventListener("click", ({ target }) => {
  const node = nodes.get(target.dataset.node);
  if (!node) return;
  stepTo(splits.length, node);
  document.querySelector(".explorer").scrollIntoView();
  focus(node);
});

// Fits again when the width changes, which is also how a page in a hidden tab first gets one.
let width = byId("window").clientWidth;
new ResizeObserver(() => {
  if (width === byId("window").clientWidth) return;
  if (width === 0) measureLabels();
  width = byId("window").clientWidth;
  layOut();
  viewport.fit(size, LEGIBLE_SCALE);
  select(selected);
}).observe(byId("window"));

function measureLabels() {
  for (const node of nodes.values()) node.card.hidden = false;
  for (const node of nodes.values()) node.labelWidth = node.card.querySelector(".answer").offsetWidth;
}

measureLabels();
grow(splits.length, root);
