// Lets the reader select, fold and grow the tree's cards.
const LEGIBLE_SCALE = 0.75, SURVEY_SCALE = 0.55, PAUSE_MS = 1500;

const byId = (id) => document.getElementById(id);
const viewport = new Viewport(byId("window"), byId("canvas"));
const panel = new Panel(byId("panel"));
const paper = new Paper(byId("paper"), byId("part"));

// In reading order, so a parent comes before its children.
const nodes = new Map();
let root, splits, step, selected;
// Whether the player is asking about the next split, which it does before it makes that split.
let isAsking = false;
// The workbench asks Python for a panel instead.
let onSelect = (node) => panel.show(byId(`${isWaiting(node) ? "question" : "panel"}-${node.id}`)?.textContent ?? "");
let visible = [];
let layout;
// What was folded before Unfold all, for as long as that can be undone.
let foldedBefore = null;
let timer = null;

const isSplit = (node) => node.turn < step;
const isWaiting = (node) => node.turn >= step;
const isOpen = (node) => isSplit(node) && !node.folded;
const shape = {
  children: (node) => (isOpen(node) ? node.children : []),
  asks: (node) => (node.children.length ? isSplit(node) : node.hasQuestion),
};

// Takes up the cards that are in the page, and selects one.
function readCards(id) {
  nodes.clear();
  for (const card of document.querySelectorAll(".node")) {
    const { id, parent, turn, folded } = card.dataset;
    const node = { id, card, parent: nodes.get(parent), children: [], turn: Number(turn) };
    node.folded = folded !== undefined;
    node.hasQuestion = Boolean(card.querySelector(".asks"));
    node.parent?.children.push(node);
    nodes.set(id, node);
  }
  root = selected = nodes.get("0");
  splits = [...nodes.values()].filter((node) => node.children.length).sort((a, b) => a.turn - b.turn);
  foldedBefore = null;
  byId("unfold").textContent = WORDS.unfold;
  byId("step").max = splits.length;
  measure([...nodes.values()]);
  grow(splits.length, nodes.get(id) ?? root);
}

function pathTo(node) {
  const path = [];
  for (; node; node = node.parent) path.push(node);
  return path;
}

function show(next) {
  layout = next;
  visible = [...layout.places.keys()];
  for (const node of nodes.values()) node.card.hidden = !layout.places.has(node);
  for (const node of visible) {
    layout.put(node, node.card);
    node.card.classList.toggle("waiting", isWaiting(node));
    node.card.ariaExpanded = isSplit(node) ? String(isOpen(node)) : null;
  }
}

// Lays the tree out afresh to suit the window, with this node in view.
function refit(node, least = LEGIBLE_SCALE) {
  show(Layout.best(root, shape, viewport.room).filling(viewport.room));
  viewport.fit(layout, layout.places.get(node), least);
  drawBranches();
}

function drawBranches() {
  layout.drawBranches(byId("branches"), new Set(pathTo(selected)));
}

function select(node) {
  Object.assign(selected.card, { ariaSelected: null, tabIndex: -1 });
  Object.assign(node.card, { ariaSelected: "true", tabIndex: 0 });
  selected = node;
  onSelect(node);
  drawBranches();
  viewport.reveal(node.card);
}

function focus(node) {
  if (!node) return;
  select(node);
  node.card.focus({ preventScroll: true });
}

// The node stays where it is on the screen.
function fold(node) {
  if (!isSplit(node)) return;
  const before = layout.places.get(node);
  node.folded = !node.folded;
  show(new Layout(root, shape, layout));
  const after = layout.places.get(node);
  viewport.pan((before.x - after.x) * viewport.scale, (before.y - after.y) * viewport.scale);
  drawBranches();
}

function unfoldOrFoldBack() {
  const folded = splits.filter((node) => node.folded);
  for (const node of splits) node.folded = Boolean(foldedBefore?.includes(node));
  foldedBefore = foldedBefore || !folded.length ? null : folded;
  byId("unfold").textContent = foldedBefore ? WORDS.foldBack : WORDS.unfold;
  const inSight = pathTo(selected).findLast((node) => node.folded) ?? selected;
  refit(inSight, foldedBefore ? SURVEY_SCALE : LEGIBLE_SCALE);
  select(inSight);
}

// Takes the tree to a number of splits. A half more than that asks about the next one.
// Unless `node` is given, the split that is asked about or was last made comes into view.
function grow(to, node) {
  const hadFocus = byId("window").contains(document.activeElement);
  to = Math.min(Math.max(to, 0.5), splits.length);
  [step, isAsking] = [Math.floor(to), to % 1 > 0];
  const last = splits[step - 1], current = isAsking ? splits[step] : last;
  byId("caption").textContent = caption(node ? null : current);
  node ??= current ?? root;
  for (const above of pathTo(node)) above.folded = false;
  refit(node);
  // The new branches come into view first, so that the node itself wins if both can't fit.
  if (node === last) for (const child of [...node.children].reverse()) viewport.reveal(child.card);
  (hadFocus ? focus : select)(node);
  byId("step").value = step;
  byId("back").ariaDisabled = String(step === 0);
  byId("forward").ariaDisabled = String(step === splits.length);
  if (step === splits.length) pause();
}

function caption(split) {
  if (!splits.length) return fill(WORDS.bare, { answer: root.card.dataset.answer });
  if (!split) return WORDS.invite;
  const at = { step: step + isAsking, total: splits.length, node: split.id };
  if (isAsking) return fill(WORDS.ask, at);
  const [question, ...scores] = [...split.card.querySelectorAll(".asks b, .asks .score")].map((line) => line.textContent);
  return fill(WORDS.tell, { ...at, question, scores: scores.join("; ") });
}

const moved = (by) => step + isAsking / 2 + by;

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = WORDS.grow;
}

function play() {
  if (timer) return pause();
  timer = setInterval(() => grow(moved(0.5)), PAUSE_MS);
  byId("play").textContent = WORDS.pause;
  if (step === splits.length) grow(0);
}

function stepTo(to, node) {
  pause();
  grow(to, node);
}

const buttons = {
  back: () => stepTo(moved(-0.5)),
  forward: () => stepTo(moved(0.5)),
  play,
  "zoom-in": () => viewport.zoomOn(selected.card, 1.25),
  "zoom-out": () => viewport.zoomOn(selected.card, 0.8),
  fit: () => refit(selected, 0),
  unfold: unfoldOrFoldBack,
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

const isTyping = ({ target }) => target.matches("select, input:not([type])");

addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const inTree = byId("window").contains(event.target);
  const action = buttons[pageKeys[event.key]] ?? (inTree && treeKeys[event.key]);
  if (!action || isShortcut || isTyping(event)) return;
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
  // On a phone the panel lies under the tree. This shows both the card and the top of the panel.
  else if (panel.isBelow(byId("window"))) byId("window").scrollIntoView();
});

document.querySelector("main").addEventListener("click", ({ target }) => {
  const node = target.matches("button") && nodes.get(target.dataset.node);
  if (!node) return;
  stepTo(splits.length, node);
  document.querySelector(".explorer").scrollIntoView();
  focus(node);
});

// Fits again when the width changes, which is also how a page in a hidden tab first gets one.
let width = byId("window").clientWidth;
new ResizeObserver(() => {
  // Printing hides the window, and the reader's view should outlast that.
  if ([0, width].includes(byId("window").clientWidth)) return;
  if (width === 0) measure([...nodes.values()]);
  width = byId("window").clientWidth;
  refit(selected);
  select(selected);
}).observe(byId("window"));

addEventListener("beforeprint", () => paper.draw(root));
addEventListener("afterprint", () => paper.clear());
