// The network unrolled: one layer of neurons a step. Also stands in for a diagram too large to draw.
import { html, patch, shorten, svg } from "./dom.js";
import { LAST_ROUND, stepWindow } from "./run.js";

export class Layers {
  constructor(stepper, columns) {
    Object.assign(this, { stepper, columns, steps: [0] });
    this.caption = html("div", { class: "caption" });
    this.canvas = svg("svg", { role: "img", "aria-label": "The network as layers of neurons" });
    this.root = html("div", { class: "card layers" }, this.caption, this.canvas);
  }

  // In a large network: neurons that are on now, each with one that fed it.
  neurons() {
    const { run, step, selected } = this.stepper;
    if (run.size <= 12) return run.pick(12);
    const fed = [selected ?? [], run.active("network", step).slice(0, 12)].flat().map((state) => {
      const sources = run.sourcesOf(state, run.symbolAt(step));
      return [state, sources.find((source) => run.isOn("network", step - 1, source))];
    });
    return run.pick(12, ...fed, step ? run.active("network", step - 1) : []);
  }

  paint() {
    const { stepper } = this;
    const { run } = stepper;
    const neurons = this.neurons();
    this.steps = stepWindow(run, stepper.step, this.columns, this.steps[0]);
    const rowHeight = neurons.length > 6 ? 26 : 34;
    const x = (step) => 120 + (step - this.steps[0]) * 140;
    const y = new Map(neurons.map((state, row) => [state, 40 + row * rowHeight]));
    const links = [];
    const marks = [];
    for (const step of this.steps) {
      const round = step === stepper.step ? stepper.round : LAST_ROUND;
      const hidden = stepper.isHidden(step);
      const when = step > stepper.step ? "later" : step < stepper.step ? "earlier" : "now";
      if (step > this.steps[0]) {
        const label = `W[${shorten(run.word[step - 1], 8)}]`;
        marks.push(svg("text", { x: x(step) - 70, y: 13, class: when }, label));
      }
      for (const target of neurons) {
        for (const [source, symbol] of run.incoming[target]) {
          const isEpsilon = symbol === run.epsilon;
          if (!y.has(source) || !(isEpsilon || (symbol === run.symbolAt(step) && step > this.steps[0]))) continue;
          const on = !hidden && run.carries("network", step, round, source, symbol, false);
          const [from, to] = [y.get(source), y.get(target)];
          const d = isEpsilon
            ? `M${x(step) + 9} ${from}Q${x(step) + 34} ${(from + to) / 2} ${x(step) + 9} ${to}`
            : `M${x(step - 1) + 10} ${from}L${x(step) - 10} ${to}`;
          const classes = `link ${when} ${on ? "on" : ""} ${isEpsilon ? "epsilon" : ""}`;
          links.push(svg("path", { d, class: classes, "data-source": source, "data-target": target, "data-step": step }));
        }
        const on = !hidden && run.isOn("network", step, target, round);
        marks.push(
          svg(
            "g",
            { class: `neuron ${when} ${on ? "on" : ""}`, "data-state": target, "data-step": step },
            svg("circle", { cx: x(step), cy: y.get(target), r: 10 }),
            svg("text", { x: x(step), y: y.get(target) }, hidden ? "?" : +on),
          ),
        );
      }
    }
    const names = neurons.map((state) =>
      svg("text", { x: 100, y: y.get(state), class: "name" }, shorten(run.states[state], 12)),
    );
    const height = 30 + neurons.length * rowHeight;
    this.canvas.setAttribute("viewBox", `0 0 ${x(this.steps.at(-1)) + 60} ${height}`);
    this.canvas.style.setProperty("--natural", `${height}px`);
    patch(this.canvas, [links, marks, names].map((part) => svg("g", null, part)));
    this.caption.textContent =
      neurons.length < run.stateCount
        ? `Around the active states: ${neurons.length} of ${run.stateCount} neurons`
        : "One layer a symbol, with shared weights; dashed links are ε-moves";
  }
}
