// Mouse, pen and touch on the editor's canvas, turned into the editor's actions.

const RIM = 7; // how far inside a state's edge a drag still draws a move
const REACH = 12; // and how far outside
const DOUBLE_TAP_MS = 500;

const distance = ([ax, ay], [bx, by]) => Math.hypot(ax - bx, ay - by);

export class Gestures {
  constructor(editor) {
    Object.assign(this, { editor, diagram: editor.diagram, pointers: new Map() });
    const { canvas } = this.diagram;
    canvas.addEventListener("pointerdown", (event) => this.down(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.up(event));
    canvas.addEventListener("pointercancel", (event) => this.up(event));
    canvas.addEventListener("dblclick", () => this.doubleTap());
    // The editor places the focus itself; the browser would take it back from a label just opened.
    canvas.addEventListener("mousedown", (event) => event.preventDefault());
  }

  stateAt(point) {
    const { nodes } = this.diagram.scene;
    const gaps = nodes.map(({ centre, radius }) => distance(centre, point) - radius);
    const nearest = Math.min(...gaps);
    if (nearest > REACH) return {};
    return { state: this.editor.sheet.document.states[gaps.indexOf(nearest)], onRim: nearest > -RIM };
  }

  down(event) {
    if (event.button) return;
    const { editor, diagram } = this;
    const screen = diagram.inCanvas(event);
    const edge = editor.sheet.document.edges[event.target.closest("[data-arrow]")?.dataset.arrow];
    editor.closeField(true, true);
    diagram.canvas.setPointerCapture(event.pointerId);
    diagram.canvas.focus({ preventScroll: true });
    this.pointers.set(event.pointerId, screen);
    if (this.pointers.size > 1) return this.finish(null);
    const { state, onRim } = this.stateAt(diagram.toWorld(screen));
    this.drag = { item: state ?? edge, state, onRim, start: screen, moved: false };
  }

  move(event) {
    const { editor, diagram, drag, pointers } = this;
    const [screen, before] = [diagram.inCanvas(event), pointers.get(event.pointerId)];
    if (!before) {
      const { state, onRim } = this.stateAt(diagram.toWorld(screen));
      diagram.canvas.style.cursor = onRim ? "crosshair" : state ? "move" : "";
      diagram.nodes.forEach((node, k) => node.classList.toggle("near", editor.sheet.document.states[k] === state));
      return;
    }
    if (drag && !drag.moved && distance(screen, drag.start) < 5) return;
    pointers.set(event.pointerId, screen);
    const shift = screen.map((value, axis) => value - before[axis]);
    if (pointers.size === 2) {
      const other = [...pointers.values()].find((point) => point !== screen);
      diagram.zoom(distance(screen, other) / (distance(before, other) || 1), other);
      return;
    }
    if (!drag) return;
    if (drag.onRim) editor.previewArrow(drag.state, this.stateAt(diagram.toWorld(screen)).state, diagram.toWorld(screen));
    else if (drag.state) {
      if (!drag.moved) {
        if (!editor.selection.has(drag.state)) editor.select(drag.state);
        editor.sheet.remember();
      }
      editor.shift(shift.map((value) => value / diagram.view.scale));
    } else diagram.pan(...shift);
    drag.moved = true;
  }

  up(event) {
    this.pointers.delete(event.pointerId);
    this.finish(event.type === "pointerup" ? event : null);
  }

  // With no event the gesture was interrupted: a move is kept, and a half-drawn arrow is not.
  finish(event) {
    const { editor, diagram, drag } = this;
    this.drag = null;
    if (!drag) return;
    const point = event && diagram.toWorld(diagram.inCanvas(event));
    if (drag.moved && drag.onRim) {
      const target = event && this.stateAt(point).state;
      if (target) editor.editLabel(drag.state.name, target.name);
      else editor.paint();
    } else if (drag.moved && drag.state) editor.settle();
    else if (!drag.moved && event) this.tap(drag, point, event);
  }

  // A mouse reports its own double clicks, at the speed that its user has set. Fingers do not.
  tap({ item, start }, point, { timeStamp, shiftKey, pointerType }) {
    const { editor, lastTap } = this;
    const isSecond = lastTap && timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS && distance(start, lastTap.start) < 20;
    this.lastTap = editor.source ? null : { timeStamp, start, item, point };
    if (editor.source) editor.connectTo(item);
    else if (isSecond && pointerType !== "mouse") this.doubleTap();
    else editor.select(item, shiftKey);
  }

  doubleTap() {
    const { editor, lastTap } = this;
    this.lastTap = null;
    if (lastTap?.item) editor.editText(lastTap.item);
    else if (lastTap) editor.addState(lastTap.point);
  }
}
