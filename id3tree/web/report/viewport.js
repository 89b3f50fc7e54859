// Pans and zooms a canvas within a window, by mouse, touch or call.
class Viewport {
  static MARGIN = 16;
  x = 0;
  y = 0;
  scale = 1;
  // Whether the last press moved, and so was not a click.
  dragged = false;
  #pointers = new Map();

  constructor(frame, canvas) {
    Object.assign(this, { frame, canvas });
    frame.addEventListener("pointerdown", (event) => {
      this.#pointers.set(event.pointerId, this.#place(event));
      this.dragged = false;
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, (event) => this.#pointers.delete(event.pointerId));
    }
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  pan(right, down) {
    this.x += right;
    this.y += down;
    this.canvas.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.scale})`;
  }

  // The point `about` stays where it is.
  zoom(factor, about = { x: this.frame.clientWidth / 2, y: this.frame.clientHeight / 2 }) {
    const change = Math.min(Math.max(this.scale * factor, 0.02), 4) / this.scale;
    this.scale *= change;
    this.pan((about.x - this.x) * (1 - change), (about.y - this.y) * (1 - change));
  }

  // Shows a canvas of this size whole or, if that takes a scale well below `least`, its left edge.
  fit({ width, height }, least = 0) {
    const { clientWidth, clientHeight } = this.frame;
    const room = 2 * Viewport.MARGIN;
    const whole = Math.min((clientWidth - room) / width, (clientHeight - room) / height, 1.4);
    this.scale = whole >= 0.75 * least ? whole : least;
    this.x = Math.max((clientWidth - width * this.scale) / 2, Viewport.MARGIN);
    this.y = (clientHeight - height * this.scale) / 2;
    this.pan(0, 0);
  }

  // Pans as little as it takes to show an element.
  reveal(element) {
    const [box, frame] = [element, this.frame].map((each) => each.getBoundingClientRect());
    const nudge = (start, end) =>
      Math.max(frame[start] + Viewport.MARGIN - box[start], 0) ||
      Math.min(frame[end] - Viewport.MARGIN - box[end], 0);
    this.pan(nudge("left", "right"), nudge("top", "bottom"));
  }

  #place({ clientX, clientY }) {
    const { left, top } = this.frame.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #drag(event) {
    // A button that is let go outside a notebook's frame sends no event.
    if (!event.buttons) this.#pointers.delete(event.pointerId);
    const from = this.#pointers.get(event.pointerId);
    if (!from) return;
    const to = this.#place(event);
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (!this.dragged && distance(from, to) < 5) return;
    this.dragged = true;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== from);
    if (other) this.zoom(distance(to, other) / (distance(from, other) || 1), other);
    else this.pan(to.x - from.x, to.y - from.y);
    this.#pointers.set(event.pointerId, to);
  }

  // A bare wheel is left to scroll the page. A pinch on a trackpad arrives with Ctrl.
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoom(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 100), this.#place(event));
  }
}
