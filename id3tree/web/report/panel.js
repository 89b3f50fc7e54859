// The pane that tells of the selected node.
class Panel {
  // The parts that the reader opened or closed stay so from node to node.
  #isOpen = new Map();

  constructor(element) {
    this.element = element;
  }

  show(html) {
    const parts = () => this.element.querySelectorAll("details");
    for (const part of parts()) this.#isOpen.set(part.className, part.open);
    this.element.innerHTML = html;
    for (const part of parts()) part.open = this.#isOpen.get(part.className) ?? part.open;
    this.element.scrollTop = 0;
  }

  isBelow(other) {
    return this.element.getBoundingClientRect().top >= other.getBoundingClientRect().bottom;
  }
}
