// Two diagrams that step through one word together. Python has worked out every step.
import { Diagram } from "./diagram.js";
import { clamp, component, html, mountOnce, show } from "./dom.js";
import { Transport } from "./transport.js";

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
    this.transport = new Transport(this);
    this.status = html("span", { role: "status", class: "faint" });
    this.transport.root.append(this.status);
    const sides = html("div", { class: "sides" }, this.sides.map((side) => side.root));
    this.root = html("div", { class: "themed replay", tabindex: 0 }, this.transport.root, sides);
    this.root.addEventListener("keydown", (event) => this.transport.onKey(event));
  }

  // It opens on the last step, where the two verdicts are seen to differ.
  update(data) {
    const shown = JSON.stringify(data);
    if (shown === this.shown) return;
    Object.assign(this, { shown, word: data.word });
    this.sides.forEach((side, k) => side.update(data.sides[k]));
    this.transport.pause();
    this.transport.showWord(data.word);
    this.goTo(Infinity);
  }

  move(direction) {
    const before = this.step;
    this.goTo(before + direction);
    return this.step !== before;
  }

  goTo(wanted) {
    this.step = clamp(wanted, 0, this.word.length);
    this.transport.paint();
    show(this.status, `Step ${this.step} of ${this.word.length}`);
    this.sides.forEach((side) => side.paint(this.step));
  }
}

export default component(({ data, parentElement }) => {
  mountOnce(parentElement, () => new Replay()).update(data);
});
