// A diagram on its own, whose arrows can fade and thicken with their weights.
import { Diagram } from "./diagram.js";
import { clamp, component, mountOnce, show, svg } from "./dom.js";

export default component(({ data, parentElement }) => {
  const diagram = mountOnce(parentElement, () => new Diagram("State diagram", { largest: 1.3 }));
  diagram.root.classList.add("themed");
  diagram.root.style.height = `${data.height}px`;
  diagram.showScene(data.scene);
  diagram.nodes.forEach((node, state) => node.classList.toggle("on", data.active.includes(state)));
  data.weights.forEach((weights, index) => {
    const element = diagram.arrows[index];
    const strongest = clamp(Math.max(...weights), 0, 1);
    // Any positive weight is an edge, so even the weakest stays in sight: dashed, and without its label.
    const isWeak = strongest < 0.15;
    element.style.opacity = strongest > 0 ? 0.4 + 0.6 * strongest : 0;
    element.style.strokeDasharray = isWeak ? "4 4" : "";
    element.style.setProperty("--line", `${1 + 2.2 * strongest}px`);
    const { symbols, label } = data.scene.arrows[index];
    const stray = data.stray[index];
    element.classList.toggle("stray", stray.every((isStray, k) => isStray || weights[k] <= 0));
    const strong = symbols.map((symbol, k) => [symbol, weights[k] / strongest, stray[k]]).filter(([, share]) => share > 0.05);
    const parts = strong.map(([symbol, share, isStray], k) =>
      svg("tspan", { class: isStray && "stray", "fill-opacity": 0.4 + 0.6 * share }, (k ? "," : "") + data.alphabet[symbol]),
    );
    show(element.querySelector("text"), isWeak ? "" : parts.length > 8 ? label : parts);
  });
});
