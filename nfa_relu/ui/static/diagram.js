// Draws a scene that Python laid out, and lets the user pan and zoom it.
import { clamp, html, iconButton, shorten, show, svg } from "./dom.js";

const ENTRY_LENGTH = 32;

function arrowLine([start, first, second, tip]) {
  const angle = Math.atan2(tip[1] - second[1], tip[0] - second[0]);
  const back = (length, turn) => [tip[0] - length * Math.cos(angle + turn), tip[1] - length * Math.sin(angle + turn)];
  const d = `M${start}C${first} ${second} ${back(8, 0)}`;
  return [
    svg("path", { class: "line", d }),
    svg("path", { class: "lit", d }),
    svg("path", { class: "head", d: `M${tip}L${back(12, 0.36)}L${back(12, -0.36)}Z` }),
  ];
}

export function drawArrow(arrow, index) {
  const [start, ...rest] = arrow.curve;
  return svg(
    "g",
    { class: "arrow", "data-arrow": index },
    svg("path", { class: "reach", d: `M${start}C${rest.join(" ")}` }),
    arrowLine(arrow.curve),
    svg("text", { x: arrow.label_at[0], y: arrow.label_at[1] }, arrow.label),
  );
}

function drawNode({ name, centre, radius, entry, accepting }, index) {
  const text = shorten(name, 18);
  const entryPoint = (k) => entry.map((part) => part * (radius + (ENTRY_LENGTH * k) / 3));
  return svg(
    "g",
    { class: "node", "data-state": index, transform: `translate(${centre})` },
    svg("title", null, name + (entry ? ", start" : "") + (accepting ? ", accepting" : "")),
    entry && svg("g", { class: "entry" }, arrowLine([3, 2, 1, 0].map(entryPoint))),
    svg("circle", { class: "halo", r: radius + 7 }),
    svg("circle", { class: "body", r: radius }),
    accepting && svg("circle", { class: "ring", r: radius - 4 }),
    svg("text", { "font-size": Math.min(16, (3.1 * radius) / text.length) }, text),
  );
}

function bounds({ nodes, arrows }) {
  const boxes = [
    ...nodes.map(({ centre: [x, y], radius }) => [x, y, radius + 10, radius + 10]),
    ...nodes
      .filter((node) => node.entry)
      .map(({ centre, radius, entry }) => [...centre.map((c, i) => c + entry[i] * (radius + ENTRY_LENGTH)), 6, 6]),
    ...arrows.map(({ label_at: [x, y], label }) => [x, y, 4.6 * label.length + 14, 16]),
  ];
  if (!boxes.length) return [0, 0, 400, 200];
  const low = (axis) => Math.min(...boxes.map((box) => box[axis] - box[axis + 2]));
  const high = (axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2]));
  return [low(0), low(1), high(0), high(1)];
}

export class Diagram {
  // With `ownsDrags` false, whoever holds the diagram decides what a drag means.
  constructor(label, { largest = 1.7, ownsDrags = true } = {}) {
    this.largest = largest;
    this.world = svg("g");
    this.canvas = svg("svg", { role: "group", "aria-label": label }, this.world);
    const zoom = html(
      "div",
      { class: "zoom" },
      iconButton("M5 12h14M12 5v14", "Zoom in", () => this.zoom(1.3)),
      iconButton("M5 12h14", "Zoom out", () => this.zoom(1 / 1.3)),
      iconButton("M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5", "Fit to view", () => this.fit()),
    );
    this.root = html("div", { class: "diagram" }, this.canvas, zoom);
    this.scene = { nodes: [], arrows: [] };
    this.view = { x: 0, y: 0, scale: 1 };
    this.fitted = true;
    new ResizeObserver(() => this.fitted && this.fit()).observe(this.root);
    this.canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    if (ownsDrags) {
      this.canvas.addEventListener("pointermove", (event) => {
        if (event.buttons === 1 && !this.fitted) this.pan(event.movementX, event.movementY);
      });
    }
  }

  // What has not changed keeps its element.
  draw(scene) {
    const earlier = this.drawn;
    this.drawn = new Map();
    const kept = (make) => (item, index) => {
      const key = JSON.stringify([index, item]);
      return this.drawn.set(key, earlier?.get(key) ?? make(item, index)).get(key);
    };
    this.scene = scene;
    this.arrows = scene.arrows.map(kept(drawArrow));
    this.nodes = scene.nodes.map(kept(drawNode));
    show(this.world, this.arrows, this.nodes);
  }

  // Draws and fits, unless the scene is the one already shown.
  showScene(scene) {
    const text = JSON.stringify(scene);
    if (text === this.shown) return;
    this.shown = text;
    this.draw(scene);
    this.fit();
  }

  fit() {
    const [left, top, right, bottom] = bounds(this.scene);
    const { clientWidth: width, clientHeight: height } = this.root;
    const scale = clamp(Math.min((width - 16) / (right - left), (height - 8) / (bottom - top)), 1e-4, this.largest);
    this.setView(width / 2 - (scale * (left + right)) / 2, height / 2 - (scale * (top + bottom)) / 2, scale);
    this.fitted = true;
  }

  setView(x, y, scale) {
    this.view = { x, y, scale };
    this.fitted = false;
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  pan(dx, dy) {
    this.setView(this.view.x + dx, this.view.y + dy, this.view.scale);
  }

  zoom(factor, [atX, atY] = [this.root.clientWidth / 2, this.root.clientHeight / 2]) {
    const { x, y, scale } = this.view;
    const ratio = clamp(scale * factor, Math.min(scale, 0.1), 5) / scale;
    this.setView(atX - (atX - x) * ratio, atY - (atY - y) * ratio, scale * ratio);
  }

  // A plain wheel is left to scroll the page; a trackpad's pinch arrives with Ctrl.
  onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 120), this.inCanvas(event));
  }

  inCanvas({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  toWorld([x, y]) {
    return [(x - this.view.x) / this.view.scale, (y - this.view.y) / this.view.scale];
  }

  toCanvas([x, y]) {
    return [x * this.view.scale + this.view.x, y * this.view.scale + this.view.y];
  }
}
