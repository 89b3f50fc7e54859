// Where the cards and branches of a tree go, from left to right. It needs only the cards' sizes.
class Layout {
  static BEND = 36;
  static GAP = 8;
  static WIDEST_BRANCH = 22;
  // Midway between children that lie further apart than this, a parent would be alone in the view.
  static FAR = 900;
  static MOST_STRETCH = 1.6;

  // `shape` gives each node's shown `children`, and whether it `asks` a question or is a leaf.
  // A branch's label lies to the left of its card or, if `stacked`, above it. `stretch` spreads the rows.
  constructor(root, shape, { stacked, stretch = 1 }) {
    Object.assign(this, { root, shape, stacked, stretch });
    // In reading order, so a parent comes before its children.
    this.places = new Map();
    for (const stack = [{ node: root, depth: 0 }]; stack.length; ) {
      const place = stack.pop();
      place.children = shape.children(place.node).map((node) => ({ node, parent: place, depth: place.depth + 1 }));
      place.card = shape.asks(place.node) ? place.node.sizes.question : place.node.sizes.leaf;
      place.label = place.parent ? place.node.sizes.label : { width: 0, height: 0 };
      this.places.set(place.node, place);
      stack.push(...[...place.children].reverse());
    }
    this.width = this.#setColumns([...this.places.values()]);
    this.height = this.#setRows([...this.places.values()]);
  }

  // Stacked labels make a tree narrower and taller. They are used where that makes it larger.
  static best(root, shape, room) {
    const [beside, stacked] = [false, true].map((each) => new Layout(root, shape, { stacked: each }));
    return stacked.scaleIn(room) > 1.1 * beside.scaleIn(room) ? stacked : beside;
  }

  scaleIn({ width, height }) {
    return Math.min(width / this.width, height / this.height);
  }

  // A copy that spreads a wide tree's rows over the height that it would leave empty.
  filling(room) {
    const spare = room.height / room.width / (this.height / this.width) || 1;
    const stretch = Math.max(1, Math.min(spare, Layout.MOST_STRETCH));
    return new Layout(this.root, this.shape, { stacked: this.stacked, stretch });
  }

  put(node, card) {
    const { x, y, width } = this.places.get(node);
    card.classList.toggle("question", this.shape.asks(node));
    card.classList.toggle("stacked", this.stacked);
    Object.assign(card.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, maxWidth: "none" });
  }

  // The branches that lead to the nodes in `taken` are drawn last, to lie on top.
  drawBranches(svg, taken = new Set()) {
    const ends = [...this.places.values()].slice(1).sort((a, b) => taken.has(a.node) - taken.has(b.node));
    const paths = ends.map(({ node, parent, x, y }) => {
      const start = parent.x + parent.width, turn = start + Layout.BEND / 2 + 8;
      const path = document.createElementNS(svg.namespaceURI, "path");
      path.setAttribute("d", `M${start} ${parent.y}C${turn} ${parent.y} ${turn} ${y} ${start + Layout.BEND + 8} ${y}H${x}`);
      path.setAttribute("stroke-width", Math.max(1.5, Layout.WIDEST_BRANCH * node.card.dataset.share));
      path.classList.toggle("taken", taken.has(node));
      path.classList.toggle("other", node.card.classList.contains("other"));
      return path;
    });
    svg.replaceChildren(...paths);
  }

  #setColumns(places) {
    const columns = [];
    for (const { depth, card, label } of places) {
      const column = (columns[depth] ??= { width: 0, lead: 0 });
      column.width = Math.max(column.width, card.width, this.stacked ? label.width : 0);
      column.lead = Math.max(column.lead, this.stacked ? 8 : label.width + 16);
    }
    columns.forEach((column, depth) => {
      const before = columns[depth - 1];
      column.x = before ? before.x + before.width + Layout.BEND + column.lead : 0;
    });
    for (const place of places) Object.assign(place, { x: columns[place.depth].x, width: columns[place.depth].width });
    // The button that folds a card juts out of it.
    return columns.at(-1).x + columns.at(-1).width + 16;
  }

  // Each subtree has a band to itself, and its cards and labels stay inside it, so none can meet.
  #setRows(places) {
    const upwards = [...places].reverse();
    for (const place of upwards) {
      const { card, label, children } = place;
      place.below = (Math.max(card.height, this.stacked ? 0 : label.height) + Layout.GAP) / 2;
      place.above = place.below + (this.stacked ? label.height + 4 : 0);
      place.inner = children.reduce((sum, child) => sum + child.band, 0);
      place.band = Math.max(place.above + place.below, place.inner);
    }
    places[0].top = 0;
    for (const { top, band, inner, children } of places) {
      let next = top + (band - inner) / 2;
      for (const child of children) [child.top, next] = [next, next + child.band];
    }
    for (const place of upwards) {
      const { top, band, above, below, children } = place;
      const [first, last] = [children[0]?.y ?? top, children.at(-1)?.y ?? top];
      const wanted = last - first > Layout.FAR ? first : (first + last) / 2;
      place.y = Math.max(top + above, Math.min(wanted, top + band - below));
    }
    for (const place of places) place.y *= this.stretch;
    return places[0].band * this.stretch;
  }
}

// Notes the size of each node's label, and of its card both as a question and as a leaf.
function measure(nodes) {
  const sizeOf = (element) => ({ width: element.offsetWidth + 1, height: element.offsetHeight });
  for (const form of ["question", "leaf"]) {
    // All the changes come before all the readings, so the browser lays the page out only twice.
    for (const { card } of nodes) {
      card.hidden = false;
      Object.assign(card.style, { width: "", maxWidth: "" });
      card.classList.toggle("question", form === "question");
    }
    for (const node of nodes) {
      node.sizes = { ...node.sizes, [form]: sizeOf(node.card), label: sizeOf(node.card.querySelector(".answer")) };
    }
  }
}
