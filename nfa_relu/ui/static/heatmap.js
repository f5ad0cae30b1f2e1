// Neurons down, steps across. A canvas, so that thousands of cells still paint within a frame.
import { clamp, html, shorten } from "./dom.js";
import { LAST_ROUND, formatNumber, stepWindow } from "./run.js";

const HEADER = 26;
const SMALLEST_TEXT = 9;
const MOST_CELLS_WITH_TEXT = 240;
const COLOUR_NAMES = ["text", "paper", "on", "rule", "faint", "mark", "yes"];

export class Heatmap {
  constructor(stepper) {
    this.stepper = stepper;
    this.canvas = html("canvas", { role: "img" });
    this.caption = html("div", { class: "caption" });
    this.area = html("div", { class: "area" }, this.canvas);
    this.probes = COLOUR_NAMES.map((name) => html("i", { style: `color: var(--${name})` }));
    this.root = html("div", { class: "card heatmap" }, this.caption, this.area, this.probes);
    this.steps = [0];
    new ResizeObserver(([{ contentRect }]) => {
      this.size = [contentRect.width, contentRect.height];
      if (stepper.run) this.paint();
    }).observe(this.area);
    this.canvas.addEventListener("pointermove", (event) => stepper.point(this.cellAt(event)));
    this.canvas.addEventListener("pointerleave", () => stepper.point(null));
    this.canvas.addEventListener("click", (event) => {
      const cell = this.cellAt(event);
      if (cell) stepper.inspect(cell.state, cell.step);
    });
  }

  readColours() {
    this.colours = Object.fromEntries(this.probes.map((probe, i) => [COLOUR_NAMES[i], getComputedStyle(probe).color]));
    this.font = getComputedStyle(this.root).fontFamily;
  }

  cellAt({ offsetX, offsetY }) {
    if (!this.grid) return null;
    const { left, top, width, height } = this.grid;
    const step = offsetX < left ? this.stepper.step : this.steps[Math.floor((offsetX - left) / width)];
    const state = Math.floor((offsetY - top) / height);
    return step === undefined || state < 0 || state >= this.stepper.run.size ? null : { state, step };
  }

  layOut([fullWidth, fullHeight]) {
    const { run, step, numbers } = this.stepper;
    const height = Math.min(56, (fullHeight - HEADER - 6) / run.size);
    const longest = run.states.reduce((most, name) => Math.max(most, name.length), 2);
    const left = height >= SMALLEST_TEXT ? 30 + 8 * Math.min(longest, 12) : 8;
    const symbolWidth = 8 * Math.min(6, run.longestSymbol) + 12;
    const narrowest = Math.max(numbers && height >= SMALLEST_TEXT ? 46 : 22, symbolWidth);
    this.steps = stepWindow(run, step, Math.max(1, Math.floor((fullWidth - left - 8) / narrowest)), this.steps[0]);
    const width = clamp((fullWidth - left - 8) / this.steps.length, narrowest, 76);
    const top = HEADER + (fullHeight - HEADER - 6 - height * run.size) / 2;
    this.grid = { left: left + (fullWidth - left - 8 - width * this.steps.length) / 2, top, width, height };
  }

  paint() {
    if (!this.size?.[0]) return;
    if (!this.colours?.text) this.readColours();
    const { run, numbers, pointed, step } = this.stepper;
    const pen = this.canvas.getContext("2d");
    const [width, height] = this.size.map((length) => Math.round(length * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, ...this.size);
    pen.textBaseline = "middle";
    pen.textAlign = "center";
    this.layOut(this.size);
    this.steps.forEach((shown, column) => this.paintColumn(pen, shown, column));
    if (this.grid.height >= SMALLEST_TEXT) this.paintNames(pen);
    this.paintMarks(pen);
    const reached = run.size < run.stateCount ? ` (the ${run.size} of ${run.stateCount} that this word reaches)` : "";
    const title = numbers?.caption ?? "Network: the neurons that are on";
    this.caption.textContent = pointed?.step != null ? this.describe(pointed) : title + reached;
    this.canvas.setAttribute("aria-label", `Activation heatmap. On now: ${run.setText(run.active("network", step))}`);
  }

  describe({ state, step }) {
    const { run, numbers } = this.stepper;
    const place = `${run.states[state]} at step ${step}`;
    if (this.stepper.isHidden(step)) return `${place}: hidden`;
    if (!numbers) return `${place}: ${+run.isOn("network", step, state)}`;
    const value = numbers.numbers[step * run.size + state];
    if (numbers !== run.counts) return `${place}: ${+value.toPrecision(6)}`;
    if (value === Infinity) return `${place}: endless paths (an ε-cycle), or too many to count`;
    return `${place}: ${value > Number.MAX_SAFE_INTEGER ? value.toPrecision(6) : value} path${value === 1 ? "" : "s"}`;
  }

  paintColumn(pen, step, column) {
    const { stepper, colours } = this;
    const { run, numbers } = stepper;
    const { left, top, width, height } = this.grid;
    const x = left + column * width;
    const gap = height >= SMALLEST_TEXT ? 2 : 0;
    const round = step === stepper.step ? stepper.round : LAST_ROUND;
    const hidden = stepper.isHidden(step);
    const strength = step > stepper.step ? 0.42 : 1;
    const values = numbers?.numbers.subarray(step * run.size, (step + 1) * run.size);
    const largest = values?.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const isOn = (state) => !hidden && run.isOn("network", step, state, round);
    const shade = (state) => {
      const share = run.values && Math.abs(values[state]) !== largest ? Math.abs(values[state]) / largest : 1;
      return isOn(state) ? strength * (0.25 + 0.75 * share) : 0;
    };
    pen.font = `${step === stepper.step ? 700 : 400} 16px ${this.font}`;
    pen.fillStyle = colours.text;
    pen.fillText(step ? shorten(run.word[step - 1], 6) : width > 36 ? "start" : "▸", x + width / 2, top - 13);

    // Without gaps between the rows, equal neighbours are one rectangle.
    const fillCells = (colour, shadeOf) => {
      pen.fillStyle = colour;
      for (let first = 0, end = 1; first < run.size; first = end++) {
        const alpha = shadeOf(first);
        while (!gap && end < run.size && shadeOf(end) === alpha) end++;
        if (!alpha) continue;
        pen.globalAlpha = alpha;
        pen.fillRect(x + 1, top + first * height + gap / 2, width - 2, Math.max((end - first) * height - gap, 0.5));
      }
      pen.globalAlpha = 1;
    };
    fillCells(colours.paper, (state) => +!isOn(state));
    fillCells(colours.on, shade);

    // Text is the slow part, so a crowded heatmap has it only in the current column.
    if (height < SMALLEST_TEXT || (run.size * this.steps.length > MOST_CELLS_WITH_TEXT && step !== stepper.step)) return;
    pen.font = `600 ${Math.round(clamp(height - 3, 9, numbers ? 16 : 18))}px ${this.font}`;
    for (let state = 0; state < run.size; state++) {
      const byClosure = run.roundOf("network", step, state) > 0 && width >= 30;
      const text = hidden ? "?" : !isOn(state) ? "0" : values ? formatNumber(values[state]) : byClosure ? "1 ε" : "1";
      pen.fillStyle = !isOn(state) ? colours.faint : shade(state) > 0.7 ? colours.paper : colours.text;
      pen.fillText(text, x + width / 2, top + (state + 0.5) * height + 1, width - 4);
    }
  }

  paintNames(pen) {
    const { run, step, round } = this.stepper;
    const { left, top, height } = this.grid;
    pen.textAlign = "right";
    pen.fillStyle = this.colours.text;
    run.states.forEach((name, state) => {
      const weight = run.isOn("network", step, state, round) ? 700 : 400;
      pen.font = `${weight} ${Math.round(clamp(height - 2, 9, 16))}px ${this.font}`;
      const label = (run.accepting.has(state) ? "◎ " : "") + shorten(name, 12);
      pen.fillText(label, left - 7, top + (state + 0.5) * height + 1);
    });
  }

  paintMarks(pen) {
    const { stepper, colours, steps } = this;
    const { left, top, width, height } = this.grid;
    const frame = (colour, step, state, columns, rows, inset = 0) => {
      pen.strokeStyle = colour;
      pen.lineWidth = 3;
      const [x, y] = [left + (step - steps[0]) * width, top + state * height];
      pen.strokeRect(x + inset, y + inset, columns * width - 2 * inset, rows * height - 2 * inset);
    };
    const hops = stepper.showsPath ? stepper.run.why.path : [];
    for (const [step, , state] of hops) {
      if (step >= steps[0] && step <= steps.at(-1)) frame(colours.yes, step, state, 1, 1, height > 12 ? 3 : 0);
    }
    frame(colours.text, stepper.step, 0, 1, stepper.run.size);
    for (const state of stepper.markedStates()) frame(colours.mark, steps[0], state, steps.length, 1);
  }
}
