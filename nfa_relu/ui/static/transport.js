// The buttons, scrubber, tape, keys and play timer that take a view through a word.
import { clamp, html, iconButton, patch, shorten } from "./dom.js";
import { stepWindow } from "./run.js";

const KEY_MOVES = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const PLAY = "M8 5v14l11-7z";
const PAUSE = "M9 5v14M15 5v14";

export class Transport {
  // `view` has `step`, `goTo(step)`, and `move(direction)`, which returns whether there was anywhere to go.
  constructor(view) {
    Object.assign(this, { view, steps: [0] });
    this.play = iconButton(PLAY, "Play", () => this.togglePlay());
    this.scrubber = html("input", { type: "range", min: 0, "aria-label": "Step", oninput: () => view.goTo(+this.scrubber.value) });
    this.tape = html("div", { class: "tape", "aria-label": "Tape", role: "group" });
    this.root = html(
      "div",
      { class: "row transport" },
      iconButton("M6 5v14M18 5l-8 7 8 7", "First step", () => view.goTo(0)),
      iconButton("M15 5l-7 7 7 7", "Back", () => view.move(-1)),
      this.play,
      iconButton("M9 5l7 7-7 7", "Forward", () => view.move(1)),
      iconButton("M18 5v14M6 5l8 7-8 7", "Last step", () => view.goTo(Infinity)),
      this.scrubber,
      this.tape,
    );
    new ResizeObserver(([{ contentRect }]) => {
      this.tapeWidth = contentRect.width;
      if (this.word) this.paint();
    }).observe(this.tape);
  }

  // `isUnknown(step)` says which symbols to strike through.
  showWord(word, isUnknown = () => false) {
    const longest = word.reduce((most, symbol) => Math.max(most, symbol.length), 1);
    Object.assign(this, { word, isUnknown, cellWidth: 22 + 11 * Math.min(8, longest) });
  }

  togglePlay() {
    if (this.timer) this.pause();
    else if (this.word) {
      if (this.view.step === this.word.length) this.view.goTo(0);
      const tick = () => (this.root.isConnected && this.view.move(1)) || this.pause();
      this.setTimer(setInterval(tick, clamp(20000 / this.word.length, 30, 750)));
    }
  }

  pause() {
    clearInterval(this.timer);
    this.setTimer(null);
  }

  setTimer(timer) {
    this.timer = timer;
    this.play.querySelector("path").setAttribute("d", timer ? PAUSE : PLAY);
    this.play.setAttribute("aria-label", (this.play.title = timer ? "Pause" : "Play"));
  }

  onKey(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in KEY_MOVES) this.view.move(KEY_MOVES[key]);
    else if (key === "Home" || key === "End") this.view.goTo(key === "Home" ? 0 : Infinity);
    else if (key === " " && !target.closest("button, a, summary")) this.togglePlay();
    else return;
    event.preventDefault();
  }

  paint() {
    const { view, word, cellWidth } = this;
    this.scrubber.max = word.length;
    this.scrubber.value = view.step;
    const room = Math.max(3, Math.floor(((this.tapeWidth ?? 600) - 30) / (cellWidth + 2)));
    this.steps = stepWindow(word, view.step, room, this.steps[0]);
    const cells = this.steps.map((at) => {
      const kind = at === view.step ? "on" : at < view.step ? "read" : "";
      const unknown = at && this.isUnknown(at) ? "unknown" : "";
      const text = at ? shorten(word[at - 1], 8).replace(" ", "␣") : "▸";
      return html("span", { class: `${kind} ${unknown}`, style: `width: ${cellWidth}px`, title: `Step ${at}`, onclick: () => view.goTo(at) }, text);
    });
    patch(this.tape, this.steps[0] > 0 && "…", cells, this.steps.at(-1) < word.length && "…");
  }
}
