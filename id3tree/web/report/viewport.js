// Pans and zooms a canvas within a window, by mouse, touch or call.
class Viewport {
  static MARGIN = 16;
  static MOST_FITTED = 2.2;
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
  zoom(factor, about) {
    const change = Math.min(Math.max(this.scale * factor, 0.02), 4) / this.scale;
    this.scale *= change;
    this.pan((about.x - this.x) * (1 - change), (about.y - this.y) * (1 - change));
  }

  // Zooms about an element, and keeps it in sight.
  zoomOn(element, factor) {
    const { left, top, width, height } = element.getBoundingClientRect();
    this.zoom(factor, this.#place({ clientX: left + width / 2, clientY: top + height / 2 }));
    this.reveal(element);
  }

  get room() {
    const margins = 2 * Viewport.MARGIN;
    return { width: this.frame.clientWidth - margins, height: this.frame.clientHeight - margins };
  }

  // Shows a layout whole or, if that takes a scale well below `least`, the part around `point`.
  fit(layout, point, least = 0) {
    const whole = Math.min(layout.scaleIn(this.room), Viewport.MOST_FITTED);
    this.scale = whole >= 0.75 * least ? whole : least;
    const offset = (side, at) => {
      const spare = this.room[side] - layout[side] * this.scale;
      const centred = this.room[side] / 2 - at * this.scale;
      return Viewport.MARGIN + (spare >= 0 ? spare / 2 : Math.max(spare, Math.min(centred, 0)));
    };
    this.x = offset("width", point.x);
    this.y = offset("height", point.y);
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
