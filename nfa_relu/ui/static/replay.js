// Two diagrams that step through one word together. Python has worked out every step.
import { Diagram } from "./diagram.js";
import { button, clamp, component, html, mountOnce, range, shorten, show } from "./dom.js";

const REPLAY_KEYS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity };
const TAPE_CELLS = 17;

class Side {
  constructor() {
    this.diagram = new Diagram("State diagram", { largest: 1.3 });
    this.title = html("b");
    this.outcome = html("span");
    this.active = html("div", { class: "active" });
    this.tooLarge = html("div", { class: "faint undrawn" });
    const head = html("div", { class: "head" }, this.title, this.outcome);
    this.root = html("div", { class: "card" }, head, this.diagram.root, this.tooLarge, this.active);
  }

  update(side) {
    this.side = side;
    show(this.title, side.title);
    show(this.tooLarge, `${side.size.toLocaleString("en")} states: too large to draw.`);
    this.tooLarge.hidden = Boolean(side.scene);
    this.diagram.root.toggleAttribute("hidden", !side.scene);
    if (side.scene) this.diagram.showScene(side.scene);
  }

  paint(step) {
    const { steps, scene } = this.side;
    const { states, arrows, set, accepts } = steps[step];
    const isLast = step === steps.length - 1;
    show(this.active, set);
    show(this.outcome, (accepts ? "✓ accepts" : "✗ rejects") + (isLast ? "" : " so far"));
    this.outcome.className = isLast ? (accepts ? "yes" : "no") : "faint";
    if (!scene) return;
    this.diagram.nodes.forEach((node, state) => node.classList.toggle("on", states.includes(state)));
    this.diagram.arrows.forEach((arrow, number) => arrow.classList.toggle("on", arrows.includes(number)));
  }
}

class Replay {
  constructor() {
    this.sides = [new Side(), new Side()];
    this.back = button("Back", "Previous symbol (←)", () => this.move(-1));
    this.forward = button("Forward", "Next symbol (→)", () => this.move(1));
    this.cells = html("div", { class: "cells" });
    this.status = html("span", { role: "status", class: "faint" });
    const play = button("Replay", "Play the word from the start", () => this.play());
    const controls = html("div", { class: "row" }, play, this.back, this.forward, this.cells, this.status);
    const sides = html("div", { class: "sides" }, this.sides.map((side) => side.root));
    this.root = html("div", { class: "themed replay", tabindex: 0 }, controls, sides);
    this.root.addEventListener("keydown", (event) => {
      if (!(event.key in REPLAY_KEYS)) return;
      event.preventDefault();
      event.stopPropagation();
      this.move(REPLAY_KEYS[event.key]);
    });
  }

  // It opens on the last step, where the two verdicts are seen to differ.
  update(data) {
    const shown = JSON.stringify(data);
    if (shown === this.shown) return;
    Object.assign(this, { shown, word: data.word, step: 0 });
    this.sides.forEach((side, k) => side.update(data.sides[k]));
    this.move(Infinity);
  }

  move(distance) {
    clearInterval(this.timer);
    this.goTo(this.step + distance);
  }

  play() {
    this.move(-Infinity);
    const tick = () => (this.root.isConnected && this.step < this.word.length ? this.goTo(this.step + 1) : this.move(0));
    this.timer = setInterval(tick, clamp(15000 / this.word.length, 30, 750));
  }

  goTo(wanted) {
    const { word } = this;
    const step = (this.step = clamp(wanted, 0, word.length));
    const first = clamp(step - (TAPE_CELLS >> 1), 0, Math.max(0, word.length - TAPE_CELLS));
    const cell = (k) =>
      html("span", { class: k + 1 === step ? "on" : k < step && "read", onclick: () => this.move(k + 1 - step) }, shorten(word[k], 8));
    show(this.cells, word.length ? range(first, Math.min(word.length, first + TAPE_CELLS)).map(cell) : "the empty word");
    show(this.status, `Step ${step} of ${word.length}`);
    this.sides.forEach((side) => side.paint(step));
  }
}

export default component(({ data, parentElement }) => {
  mountOnce(parentElement, () => new Replay()).update(data);
});
