// A diagram on its own, whose arrows can fade and thicken with their weights.
import { Diagram } from "./diagram.js";
import { clamp, component, mountOnce, show, svg } from "./dom.js";

export default component(({ data, parentElement }) => {
  const diagram = mountOnce(parentElement, () => new Diagram("State diagram", { largest: 1.3 }));
  diagram.root.classList.add("themed");
  diagram.root.style.height = `${data.height}px`;
  diagram.showScene(data.scene);
  diagram.nodes.forEach((node, state) => node.classList.toggle("on", data.active.includes(state)));
  data.weights?.forEach((weights, index) => {
    const element = diagram.arrows[index];
    const strongest = clamp(Math.max(...weights), 0, 1);
    element.style.opacity = strongest ** 0.6;
    element.style.setProperty("--line", `${0.6 + 2.6 * strongest}px`);
    const { symbols, label } = data.scene.arrows[index];
    const strong = symbols.map((symbol, k) => [symbol, weights[k] / strongest]).filter(([, share]) => share > 0.05);
    const parts = strong.map(([symbol, share], k) =>
      svg("tspan", { "fill-opacity": Math.min(1, share) }, (k ? "," : "") + data.alphabet[symbol]),
    );
    show(element.querySelector("text"), parts.length > 8 ? label : parts);
  });
});
