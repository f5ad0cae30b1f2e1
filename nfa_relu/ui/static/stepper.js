// The stepper's state (which step, what is open, what is pointed at) and the views that follow it.
import { Controls, TOOLS } from "./controls.js";
import { Diagram } from "./diagram.js";
import { clamp, component, html, mountOnce, show, tabStorage } from "./dom.js";
import { Heatmap } from "./heatmap.js";
import { Layers } from "./layers.js";
import { Share, Subsets, Tables, Why } from "./panels.js";
import { LAST_ROUND, Run } from "./run.js";
import { Transport } from "./transport.js";
import { Weights } from "./weights.js";

const ASKS_THE_SERVER = ["counts", "subsets", "share"];

export class Stepper {
  // `send` asks Python for another run. It is null in an exported file.
  constructor(send) {
    Object.assign(this, { send, step: 0, round: LAST_ROUND, flipped: [], open: new Set(), asked: 0 });
    this.controls = new Controls(this);
    this.transport = new Transport(this);
    this.diagram = new Diagram("State diagram");
    this.diagramCard = html("div", { class: "card" }, html("div", { class: "caption" }, "Automaton: the active states"), this.diagram.root);
    this.neighbourhood = new Layers(this, 3);
    this.heatmap = new Heatmap(this);
    this.panels = {
      weights: new Weights(this),
      layers: new Layers(this, 8),
      subsets: new Subsets(this),
      why: new Why(this),
      table: new Tables(this),
      share: new Share(this),
    };
    this.unseen = new Set();
    const watcher = new IntersectionObserver((changes) => {
      for (const { target, isIntersecting } of changes) this.unseen[isIntersecting ? "delete" : "add"](target);
    });
    for (const panel of Object.values(this.panels)) watcher.observe(panel.root);
    this.stage = html("div", { class: "stage" }, this.diagramCard, this.neighbourhood.root, this.heatmap.root);
    this.drawer = html("div", { class: "drawer" });
    const { top, bottom, notice, tools } = this.controls;
    this.root = html("div", { class: "themed stepper", tabindex: -1 }, top, this.transport.root, this.stage, bottom, notice, tools, this.drawer);
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    this.root.addEventListener("pointerover", (event) => event.target === this.heatmap.canvas || this.point(this.thingAt(event.target)));
    this.root.addEventListener("pointerleave", () => this.point(null));
    this.root.addEventListener("click", (event) => {
      const thing = this.thingAt(event.target);
      if (thing?.state != null) this.inspect(thing.state, thing.step ?? this.step);
      else if (thing && event.target.closest("svg")) this.inspect(thing.target, thing.step ?? this.step);
    });
  }

  update(data) {
    const isFirst = !this.data;
    const isNewOpening = data.opening.id !== this.data?.opening.id;
    this.data = data;
    if (isFirst) this.setUp();
    if (isNewOpening) {
      this.transport.pause();
      Object.assign(this, { flipped: [], selected: null, text: data.opening.word, asked: data.answers ?? 0, wanted: data.opening.step });
      this.controls.word.value = this.text;
      if (data.full && data.opening.views?.length) {
        this.open = new Set(data.opening.views.filter((name) => this.offered.includes(name)));
        this.arrangePanels();
      }
      if (isFirst && data.full) this.recall();
      // The list of examples would keep the clicker's keys for itself.
      if (data.full && document.activeElement?.role === "combobox") this.root.focus({ preventScroll: true });
      if (ASKS_THE_SERVER.some((name) => this.open.has(name))) this.ask();
    }
    this.root.classList.toggle("broken", !data.run);
    if (data.run) {
      const before = this.run;
      this.run = new Run(data.run);
      this.transport.showWord(this.run.word, (step) => this.run.symbolAt(step) < 0);
      if (before?.states.join() !== this.run.states.join()) this.selected = this.pointed = null;
      if (this.run.scene) this.diagram.showScene(this.run.scene);
      const parts = data.parts ?? ["diagram", "heatmap"];
      this.diagramCard.hidden = !parts.includes("diagram") || !this.run.scene;
      this.neighbourhood.root.hidden = !parts.includes("diagram") || Boolean(this.run.scene);
      this.heatmap.root.hidden = !parts.includes("heatmap");
      this.root.style.setProperty("--rows", Math.min(this.run.size, 40));
      const step = clamp(this.wanted ?? this.step, 0, this.run.length);
      if (this.wanted != null || step !== this.step) this.round = this.open.has("rounds") ? 0 : LAST_ROUND;
      this.step = step;
      if (!this.isWaiting) this.wanted = null;
    }
    this.controls.update();
    this.heatmap.colours = null;
    this.paint();
    // A new theme's colours arrive after this call.
    requestAnimationFrame(() => this.run && ((this.heatmap.colours = null), this.heatmap.paint()));
  }

  setUp() {
    const { full, tools, height } = this.data;
    this.offered = full ? Object.keys(TOOLS).filter((name) => this.send || name !== "share") : (tools ?? []);
    this.root.classList.toggle("full", Boolean(full));
    if (!full) {
      this.stage.style.height = `${height}px`;
      for (const name of this.data.opened ?? []) this.open.add(name);
      this.arrangePanels();
      return;
    }
    const onPageKey = (event) => {
      if (!this.root.isConnected) document.removeEventListener("keydown", onPageKey);
      else if (!event.target.closest?.("input, textarea, canvas, [role=listbox], [role=dialog], [role=menu]")) this.onKey(event);
    };
    document.addEventListener("keydown", onPageKey);
  }

  // A refresh, or a visit to another page, comes back to the same step with the same views.
  recall() {
    const { id, text, step, open } = JSON.parse(tabStorage.read("stepper") || "{}");
    if (!id || id !== this.data.opening.id) return;
    this.open = new Set(open);
    if (text === this.text) this.wanted = step;
    this.arrangePanels();
  }

  get isWaiting() {
    return (this.data.answers ?? 0) < this.asked;
  }

  get numbers() {
    return this.run.values ?? (this.open.has("counts") ? this.run.counts : null);
  }

  get showsPath() {
    return this.open.has("why") && !this.isHidden(this.run.length);
  }

  isHidden(step) {
    return this.open.has("hide") && step > this.step;
  }

  // Each request holds the whole wish, so it does not matter if the server skips one.
  ask() {
    this.send?.({
      number: ++this.asked,
      opening: this.data.opening.id,
      word: this.text,
      flipped: this.flipped,
      counts: this.open.has("counts"),
      subsets: this.open.has("subsets"),
      share: this.open.has("share") && { page: location.href, step: this.wanted ?? this.step, views: [...this.open].filter((name) => name !== "share") },
    });
  }

  setWord(text) {
    this.transport.pause();
    Object.assign(this, { text, wanted: 0 });
    this.ask();
  }

  replay(text) {
    this.controls.word.value = text;
    this.setWord(text);
  }

  flipKey(source, symbol, target) {
    return JSON.stringify([this.run.states[source], symbol, this.run.states[target]]);
  }

  isFlipped(...weight) {
    return this.flipped.some((flip) => JSON.stringify(flip) === this.flipKey(...weight));
  }

  flip(...weight) {
    const key = this.flipKey(...weight);
    const others = this.flipped.filter((flip) => JSON.stringify(flip) !== key);
    this.flipped = others.length < this.flipped.length ? others : [...others, JSON.parse(key)];
    this.ask();
  }

  restoreWeights() {
    this.flipped = [];
    this.ask();
  }

  isPushedOff(name) {
    const root = this.panels[name]?.root;
    return Boolean(root?.previousSibling) && root.getBoundingClientRect().bottom > innerHeight;
  }

  toggle(name) {
    // A panel that is open but pushed off the screen is wanted back, not closed.
    if (this.isPushedOff(name)) this.open.delete(name);
    if (!this.open.delete(name)) this.open.add(name);
    this.unseen.delete(this.panels[name]?.root);
    if (name === "rounds") this.round = this.open.has(name) ? 0 : LAST_ROUND;
    if (name === "weights" && !this.open.has(name)) this.selected = null;
    if (ASKS_THE_SERVER.includes(name) || this.open.has("share")) this.ask();
    this.arrangePanels();
    this.controls.updateNotice();
    this.paint();
  }

  // The newest goes first, where it is on the screen.
  arrangePanels() {
    const panels = [...this.open].reverse().map((open) => this.panels[open]?.root);
    show(this.drawer, panels);
    this.root.classList.toggle("with-drawer", panels.some(Boolean));
  }

  inspect(state, step) {
    this.selected = state;
    if (this.offered.includes("weights") && (!this.open.has("weights") || this.isPushedOff("weights"))) this.toggle("weights");
    this.goTo(step, step === this.step ? this.round : undefined);
  }

  goTo(step, round) {
    if (!this.run) return;
    this.step = clamp(step, 0, this.run.length);
    this.round = this.open.has("rounds") ? (round ?? (this.step ? this.run.roundsAt(this.step) : 0)) : LAST_ROUND;
    if (this.wanted != null) this.wanted = step;
    if (this.open.has("share")) this.ask();
    this.paint();
  }

  // Returns whether there was anywhere to go.
  move(direction) {
    const { run, step, round } = this;
    if (this.wanted != null) {
      this.wanted = Math.max(0, this.wanted + direction);
      return true;
    }
    if (!run) return false;
    if (round + direction >= 0 && round + direction <= run.roundsAt(step)) this.goTo(step, round + direction);
    else if (step + direction < 0 || step + direction > run.length) return false;
    else this.goTo(step + direction, direction > 0 ? 0 : run.roundsAt(step - 1));
    return true;
  }

  onKey(event) {
    const { key, target } = event;
    if (this.root.contains(target)) event.stopPropagation(); // or Streamlit takes letters as its shortcuts
    const isTyping = target.type === "text";
    if (isTyping && (key === "Enter" || key === "Escape")) {
      this.root.focus({ preventScroll: true });
      event.preventDefault();
    } else if (!isTyping || key.startsWith("Page")) this.transport.onKey(event);
  }

  // The state or the edge that an element stands for. The subset DFA's own states are not neurons.
  thingAt(element) {
    const found = element.closest("[data-state], [data-source], [data-arrow]");
    if (!found || this.panels.subsets.root.contains(found)) return null;
    if (found.dataset.arrow) {
      const { source, target } = this.run.scene.arrows[found.dataset.arrow];
      return { source, target };
    }
    const numbered = ["state", "source", "target", "step"].filter((name) => name in found.dataset);
    return Object.fromEntries(numbered.map((name) => [name, +found.dataset[name]]));
  }

  point(thing) {
    if (!this.run || JSON.stringify(thing ?? null) === JSON.stringify(this.pointed ?? null)) return;
    this.pointed = thing;
    this.paintMarks();
    this.heatmap.paint();
  }

  markedStates() {
    const { state, source, target } = this.pointed ?? { state: this.selected };
    return [state, source, target].filter((marked) => marked != null);
  }

  paint() {
    if (!this.run) return;
    const { data, text, step, open } = this;
    if (data.full) tabStorage.write("stepper", JSON.stringify({ id: data.opening.id, text, step, open: [...open] }));
    this.controls.paint();
    this.transport.paint();
    if (!this.diagramCard.hidden) this.paintDiagram();
    if (!this.neighbourhood.root.hidden) this.neighbourhood.paint();
    this.heatmap.paint();
    // Panels that are scrolled out of sight catch up once the stepping rests.
    const panels = [...this.open].map((name) => this.panels[name]).filter(Boolean);
    const unseen = panels.filter((panel) => this.unseen.has(panel.root));
    this.paintPanels(panels.filter((panel) => !unseen.includes(panel)));
    clearTimeout(this.catchUp);
    if (unseen.length) this.catchUp = setTimeout(() => this.paintPanels(unseen), 120);
  }

  paintPanels(panels) {
    for (const panel of panels) panel.paint();
    this.paintMarks();
  }

  paintDiagram() {
    const { run, step, round } = this;
    const path = this.showsPath ? run.why.path.map(([, , state]) => state) : [];
    const pathArrows = new Set(path.slice(1).map((state, k) => path[k] * run.size + state));
    this.diagram.nodes.forEach((node, state) => {
      node.classList.toggle("on", run.isOn("sets", step, state, round));
      node.classList.toggle("path", this.showsPath && run.onPath.has(step * run.size + state));
    });
    run.scene.arrows.forEach(({ source, target, symbols }, k) => {
      const { classList } = this.diagram.arrows[k];
      classList.toggle("on", symbols.some((symbol) => run.carries("sets", step, round, source, symbol, round !== LAST_ROUND)));
      classList.toggle("path", pathArrows.has(source * run.size + target));
      const flips = symbols.filter((symbol) => this.isFlipped(source, symbol, target)).length;
      classList.toggle("changed", flips > 0);
      classList.toggle("cut", flips > 0 && flips === symbols.length);
    });
  }

  // What is pointed at, or else the chosen neuron and the edges that feed it, in every view.
  paintMarks() {
    const { run, pointed, selected, step } = this;
    for (const element of this.root.querySelectorAll(".marked")) element.classList.remove("marked");
    const isFeeding = ([, symbol]) => symbol === run.symbolAt(step) || symbol === run.epsilon;
    const fed = pointed || selected == null ? [] : run.incoming[selected].filter(isFeeding).slice(0, 100);
    const edges = pointed?.source != null ? [[pointed.source, pointed.target]] : fed.map(([source]) => [source, selected]);
    const selectors = [
      ...this.markedStates().map((state) => `[data-state="${state}"]`),
      ...this.markedStates().slice(-1).map((state) => `[data-row="${state}"]`),
      ...edges.map(([source, target]) => `[data-source="${source}"][data-target="${target}"]`),
    ];
    for (const element of selectors.length ? this.root.querySelectorAll(selectors.join()) : []) {
      const isOtherLayer = !pointed && "step" in element.dataset && +element.dataset.step !== step;
      if (!isOtherLayer && !this.panels.subsets.root.contains(element)) element.classList.add("marked");
    }
    for (const [source, target] of run.scene ? edges : []) {
      const index = run.scene.arrows.findIndex((arrow) => arrow.source === source && arrow.target === target);
      this.diagram.arrows[index]?.classList.add("marked");
    }
  }
}

export default component(({ data, parentElement, setStateValue }) => {
  const stepper = mountOnce(parentElement, () => new Stepper(() => {}));
  stepper.send = (request) => setStateValue("request", request);
  stepper.update(data);
});
