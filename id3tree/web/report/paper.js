// Lays the whole tree out for printing, in as many parts as it takes to keep it legible.
class Paper {
  // In pixels: what both A4 and Letter leave inside their margins, under the page's heading.
  static ROOM = { width: 690, height: 760 };
  static LEAST_SCALE = 0.6;
  static MOST_SCALE = 1.2;

  constructor(sheets, template) {
    Object.assign(this, { sheets, template });
  }

  draw(root) {
    const parts = [];
    // The list grows as each part leaves subtrees over.
    const waiting = [{ top: root, branches: root.children }];
    for (const { top, branches } of waiting) {
      const { layout, shown } = this.#part(top, branches);
      const left = branches.slice(shown.get(top).length);
      const continued = [...layout.places.keys()].filter((node) => node.children.length && !shown.has(node));
      if (left.length) waiting.push({ top, branches: left });
      waiting.push(...continued.map((node) => ({ top: node, branches: node.children })));
      parts.push({ top, layout, continued });
    }
    const numberOf = (node) => 1 + parts.findIndex((part) => part.top === node);
    this.sheets.replaceChildren(...parts.map((part, place) => this.#figure(part, place + 1, parts.length, numberOf)));
  }

  clear() {
    this.sheets.replaceChildren();
  }

  // As many of the top node's branches as fit, and then the subtrees with the most rows.
  #part(top, branches) {
    const shown = new Map([[top, [...branches]]]);
    const shape = { children: (node) => shown.get(node) ?? [], asks: (node) => node.hasQuestion };
    const layOut = () => Layout.best(top, shape, Paper.ROOM);
    const fits = () => layOut().scaleIn(Paper.ROOM) >= Paper.LEAST_SCALE;
    while (shown.get(top).length > 1 && !fits()) shown.get(top).pop();
    const waiting = [...shown.get(top)];
    while (waiting.length) {
      const node = waiting.sort((a, b) => a.card.dataset.share - b.card.dataset.share).pop();
      shown.set(node, node.children);
      if (fits()) waiting.push(...node.children);
      else shown.delete(node);
    }
    return { layout: layOut(), shown };
  }

  #figure({ top, layout, continued }, number, total, numberOf) {
    const figure = this.template.content.firstElementChild.cloneNode(true);
    const [caption, frame] = figure.children, drawing = frame.firstElementChild;
    caption.textContent = total > 1 ? fill(WORDS.part, { number, total, node: top.id }) : "";
    const scale = Math.min(layout.scaleIn(Paper.ROOM), number > 1 ? Paper.LEAST_SCALE : Paper.MOST_SCALE);
    // Scaled and not zoomed, so that each card's words wrap as they did when it was measured.
    drawing.style.scale = scale;
    frame.style.height = `${layout.height * scale}px`;
    layout.drawBranches(drawing.querySelector("svg"));
    for (const node of layout.places.keys()) {
      const card = Object.assign(node.card.cloneNode(true), { hidden: false, ariaSelected: null });
      layout.put(node, card);
      card.classList.remove("waiting");
      if (node === top) card.querySelector(".answer").remove();
      const fold = card.querySelector(".fold");
      if (continued.includes(node)) fold.textContent = numberOf(node);
      else fold?.remove();
      drawing.append(card);
    }
    if (number === 1 && total > 1) caption.append(`. ${WORDS.circles}`);
    return figure;
  }
}
