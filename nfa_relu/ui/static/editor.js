// The drawing canvas: its toolbar, selection, keys and in-place text field.
import { Diagram, drawArrow } from "./diagram.js";
import { button, clamp, component, html, iconButton, mountOnce } from "./dom.js";
import { Gestures } from "./gestures.js";
import { Sheet } from "./sheet.js";
import { sketch, sketchArrow } from "./sketch.js";

const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Editor {
  constructor() {
    this.sheet = new Sheet();
    this.selection = new Set();
    this.diagram = new Diagram("Drawing canvas", { largest: 1.25, ownsDrags: false });
    this.diagram.canvas.setAttribute("tabindex", 0);
    this.diagram.canvas.setAttribute("role", "application");
    this.actions = {
      n: ["State", "Add a state (N)", () => this.addState(), () => true],
      m: ["Move", "Add a move from this state (M)", () => this.startMove(), () => this.states.length === 1],
      s: ["Start", "Start state or not (S)", () => this.toggle("initial"), () => this.states.length],
      a: ["Accepting", "Accepting or not (A)", () => this.toggle("accepting"), () => this.states.length],
      enter: ["Rename", "Edit the name or label (Enter)", () => this.editText(...this.selection), () => this.selection.size === 1],
      delete: ["Delete", "Delete what is selected (Delete)", () => this.remove(), () => this.selection.size],
      t: ["Tidy", "Lay out with Graphviz (T)", () => this.tidy(), () => this.sheet.document.states.length],
    };
    this.buttons = Object.fromEntries(
      Object.entries(this.actions).map(([key, [label, title, act]]) => [key, button("nm".includes(key) ? `+ ${label}` : label, title, act)]),
    );
    this.undo = iconButton("M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3", "Undo", () => this.travel(true));
    this.redo = iconButton("M15 14l5-5-5-5M20 9H10a6 6 0 0 0 0 12h3", "Redo", () => this.travel(false));
    this.input = html("input", { type: "text", spellcheck: "false", autocomplete: "off", autocapitalize: "off" });
    this.epsilon = button("ε", "Add ε, the move that reads nothing", () => this.typeEpsilon());
    this.field = html("div", { class: "field", hidden: true }, this.input, this.epsilon, button("OK", null, () => this.closeField(true)));
    this.field.addEventListener("mousedown", (event) => event.target === this.input || event.preventDefault());
    this.field.addEventListener("focusout", (event) => this.field.contains(event.relatedTarget) || this.closeField(true, true));
    this.hint = html("div", { class: "hint", "aria-live": "polite" });
    this.diagram.root.append(this.field);
    const toolbar = html("div", { class: "row" }, Object.values(this.buttons), html("span", { class: "grow" }), this.undo, this.redo);
    this.root = html("div", { class: "themed editor" }, toolbar, html("div", { class: "card" }, this.diagram.root), this.hint);
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    this.diagram.world.addEventListener("focusin", ({ target }) => this.selection.has(target.item) || this.select(target.item));
    this.gestures = new Gestures(this);
  }

  get states() {
    return [...this.selection].filter((item) => item.at);
  }

  update(data) {
    const { sheet } = this;
    const isFirst = !this.data;
    this.data = data;
    const isReplaced = sheet.receive(data);
    if (isReplaced) {
      this.closeField(false);
      this.selection.clear();
      this.source = this.gestures.drag = null;
    }
    if (data.number === sheet.number) this.routed = data.scene;
    const isTidied = data.number === sheet.number && sheet.wantsTidy;
    if (isTidied) {
      sheet.wantsTidy = false;
      if (data.tidied) sheet.edit(() => data.tidied.forEach(([name, at]) => (sheet.state(name).at = at)));
    }
    if (this.gestures.drag?.moved) return;
    this.paint();
    if (isFirst || isReplaced || isTidied) this.diagram.fit();
    if (isReplaced && !isFirst && !sheet.document.states.length) this.select(null); // so that N works at once
  }

  paint() {
    const { sheet, diagram, selection } = this;
    const { states, edges } = sheet.document;
    const focused = this.root.getRootNode().activeElement?.item;
    const isCurrent = this.data.number === sheet.number && !this.data.problem && !this.isShifting;
    diagram.draw(sketch(sheet.document, this.routed, isCurrent));
    const items = [...states, ...edges];
    this.elements = new Map([...diagram.nodes, ...diagram.arrows].map((element, k) => [items[k], element]));
    for (const [item, element] of this.elements) {
      const label = item.at ? `State ${element.firstChild.textContent}` : `Move from ${item.from} to ${item.to} on ${item.label || "ε"}`;
      element.classList.remove("near");
      Object.assign(element, { item, role: "button", ariaLabel: label }).setAttribute("tabindex", 0);
    }
    diagram.world.prepend(...diagram.nodes); // Tab reaches the states first
    for (const item of selection) if (!this.elements.has(item)) selection.delete(item);
    if (this.editing?.isNew) this.previewArrow(sheet.state(this.editing.from), sheet.state(this.editing.to));
    if (focused) (this.elements.get(focused) ?? diagram.canvas).focus({ preventScroll: true });
    this.paintSelection();
  }

  paintSelection() {
    const { sheet, selection, buttons, states } = this;
    for (const [item, element] of this.elements) element.classList.toggle("marked", selection.has(item));
    for (const [key, [, , , isEnabled]] of Object.entries(this.actions)) buttons[key].disabled = !isEnabled();
    buttons.s.ariaPressed = String(states.length > 0 && states.every((state) => state.initial));
    buttons.a.ariaPressed = String(states.length > 0 && states.every((state) => state.accepting));
    buttons.m.ariaPressed = String(Boolean(this.source));
    this.undo.disabled = !sheet.undos.length;
    this.redo.disabled = !sheet.redos.length;
    const problem = this.refusal ?? (this.data.number === sheet.number && this.data.problem);
    this.hint.textContent = problem || this.advice();
    this.hint.classList.toggle("problem", Boolean(problem));
  }

  advice() {
    const { states, edges } = this.sheet.document;
    if (this.editing?.from) return "Type the symbols, as in a,b. Leave it empty, or press ε, for an ε-move.";
    if (this.editing) return "Type a name, then press Enter.";
    if (this.source) return `Choose where the move from ${this.source.name} goes: click a state, or use the arrow keys and Enter.`;
    if (!states.length) return "Double-click the canvas, or press N, to add a state.";
    if (!states.some((state) => state.initial)) return "This draft needs a start state: select one and press Start.";
    if (!edges.length) return "Drag from a state's rim to another state to add a move, or back to itself for a loop.";
    if (!states.some((state) => state.accepting)) return "No state is accepting yet: select one and press Accepting.";
    return "Double-click to add a state or edit a label. Drag a state's rim to add a move, its middle to place it.";
  }

  select(item, adding = false) {
    if (!adding) this.selection.clear();
    if (item && !this.selection.delete(item)) this.selection.add(item);
    this.refusal = null;
    (this.selection.has(item) ? this.elements.get(item) : this.diagram.canvas).focus({ preventScroll: true });
    this.paintSelection();
  }

  addState(point) {
    const { diagram, sheet } = this;
    const isTaken = (x, y) => sheet.document.states.some(({ at }) => Math.hypot(at[0] - x, at[1] - y) < 90);
    let [x, y] = point ?? (this.states[0] ?? sheet.document.states.at(-1))?.at ?? diagram.toWorld([120, diagram.root.clientHeight / 2]);
    while (!point && isTaken(x, y)) x += 120;
    const state = sheet.addState([x, y]);
    this.paint();
    this.select(state);
    if (diagram.toCanvas([x + 30, y])[0] > diagram.root.clientWidth && !point) diagram.fit();
    else diagram.fitted = false;
  }

  toggle(role) {
    this.sheet.toggle(this.states, role);
    this.paint();
  }

  remove() {
    this.sheet.remove(this.selection);
    this.paint();
    this.select(null);
  }

  tidy() {
    this.sheet.wantsTidy = true;
    this.sheet.commit();
  }

  travel(isBack) {
    const { undos, redos } = this.sheet;
    this.source = null;
    this.sheet.travel(...(isBack ? [undos, redos] : [redos, undos]));
    this.paint();
    this.select(null);
    const { clientWidth, clientHeight } = this.diagram.root;
    const isOutside = ([x, y]) => x < 0 || y < 0 || x > clientWidth || y > clientHeight;
    if (this.sheet.document.states.some(({ at }) => isOutside(this.diagram.toCanvas(at)))) this.diagram.fit();
  }

  shift([dx, dy]) {
    for (const state of this.states) state.at = [state.at[0] + dx, state.at[1] + dy];
    this.isShifting = true;
    this.paint();
  }

  settle() {
    for (const state of this.states) state.at = state.at.map(Math.round);
    this.isShifting = false;
    this.sheet.commit();
    this.paint();
  }

  startMove() {
    this.source = this.source ? null : this.states[0];
    this.select(this.states[0]);
  }

  connectTo(item) {
    const { source } = this;
    this.source = null;
    if (item?.at) this.editLabel(source.name, item.name);
    else this.paintSelection();
  }

  previewArrow(source, target, point) {
    const node = (state) => this.diagram.scene.nodes[this.sheet.document.states.indexOf(state)];
    const isBent = Boolean(target && this.sheet.edge(target.name, source.name));
    const arrow = { ...sketchArrow(node(source), target ? node(target) : { centre: point, radius: 0 }, isBent), label: "" };
    this.preview?.remove();
    this.preview = this.diagram.world.appendChild(drawArrow(arrow, -1));
    this.preview.classList.add("on");
    return arrow;
  }

  editText(item) {
    if (item.at) this.openField({ state: item }, item.name, item.at, "State name");
    else this.editLabel(item.from, item.to, true);
  }

  // Drawing over an existing arrow adds to its label.
  editLabel(from, to, replacing = false) {
    const { sheet } = this;
    const edge = sheet.edge(from, to);
    this.paint();
    const arrow = edge ? this.diagram.scene.arrows[sheet.document.edges.indexOf(edge)] : this.previewArrow(sheet.state(from), sheet.state(to));
    const text = edge ? (edge.label || "ε") + (replacing ? "" : ",") : "";
    this.openField({ from, to, isNew: !edge }, text, arrow.label_at, "Symbols of the move");
    if (!replacing) this.input.setSelectionRange(text.length, text.length);
  }

  openField(editing, text, at, label) {
    const { field, input, diagram } = this;
    const [x, y] = diagram.toCanvas(at);
    Object.assign(this, { editing, refusal: null });
    Object.assign(input, { value: text, ariaLabel: label, placeholder: editing.state ? "" : "a,b" });
    this.epsilon.hidden = Boolean(editing.state);
    field.hidden = false;
    field.style.left = `${clamp(x - 50, 0, diagram.root.clientWidth - field.offsetWidth)}px`;
    field.style.top = `${clamp(y - 20, 0, diagram.root.clientHeight - field.offsetHeight)}px`;
    input.focus({ preventScroll: true });
    input.select();
    this.paintSelection();
  }

  typeEpsilon() {
    const typed = this.input.value.trim().replace(/,$/, "");
    this.input.value = typed ? `${typed},ε` : "ε";
    this.closeField(true);
  }

  closeField(keep, isLeaving = false) {
    const { editing, sheet } = this;
    if (!editing) return;
    const text = this.input.value.trim();
    const wasLeftEmpty = !text && isLeaving;
    this.editing = null;
    this.field.hidden = true;
    const isTaken = keep && editing.state && text !== editing.state.name && sheet.state(text);
    if (keep && editing.from && !wasLeftEmpty) sheet.setLabel(editing.from, editing.to, text.length > 1 ? text.replace(/,$/, "") : text);
    else if (keep && editing.state && text && !sheet.state(text)) sheet.rename(editing.state, text);
    this.paint();
    if (!isLeaving) this.select(editing.state ?? (editing.isNew ? sheet.state(editing.to) : sheet.edge(editing.from, editing.to)));
    this.refusal = isTaken ? `There is a state named ${text} already.` : null;
    this.paintSelection();
  }

  onKey(event) {
    event.stopPropagation(); // or Streamlit takes letters as its shortcuts
    const key = { Backspace: "delete", F2: "enter" }[event.key] ?? event.key.toLowerCase();
    if (event.isComposing || (key === "enter" && event.target.tagName === "BUTTON")) return;
    if (this.editing) {
      if (key !== "enter" && key !== "escape") return;
      this.closeField(key === "enter");
    } else if (event.ctrlKey || event.metaKey) {
      if (key === "z" || key === "y") this.travel(key === "z" && !event.shiftKey);
      else if (key === "a") {
        this.selection = new Set(this.elements.keys());
        this.paintSelection();
      } else return;
    } else if (event.altKey || !this.onPlainKey(key, event)) return;
    event.preventDefault();
  }

  onPlainKey(key, event) {
    const { states } = this.sheet.document;
    const nudge = NUDGES[event.key];
    const [, , act, isEnabled] = this.actions[key] ?? [];
    if (key === "escape") {
      this.source = null;
      this.select(null);
    } else if (this.source && key === "enter") this.connectTo(this.states[0]);
    else if (this.source && nudge) this.select(states.at((states.indexOf(this.states[0]) + nudge[0] + nudge[1]) % states.length));
    else if (nudge && this.states.length) {
      if (!event.repeat) this.sheet.remember();
      this.shift(nudge.map((part) => part * (event.shiftKey ? 60 : 10)));
      this.settle();
    } else if (nudge) this.diagram.pan(-40 * nudge[0], -40 * nudge[1]);
    else if ("+=-".includes(key)) this.diagram.zoom(key === "-" ? 1 / 1.3 : 1.3);
    else if (key === "0") this.diagram.fit();
    else if (act && isEnabled()) act();
    else return false;
    return true;
  }
}

export default component(({ data, parentElement, setStateValue }) => {
  const editor = mountOnce(parentElement, () => new Editor());
  editor.sheet.send = (edit) => setStateValue("edit", edit);
  editor.update(data);
});
