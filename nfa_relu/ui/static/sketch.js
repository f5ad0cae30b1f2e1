// Between an edit and Python's routing of it, arrows keep their last shape, stretched to follow their states.

const RADIUS = 22;
const STRAIGHT = { from: [0, 0], to: [120, 0], curve: [null, [47, 0], [73, 0]], label_at: [60, -13] };
const BENT = { from: [0, 0], to: [120, 0], curve: [null, [46, -28], [74, -28]], label_at: [60, -37] };
const LOOP = { from: [0, 0], to: [0, 0], curve: [null, [-34, -63], [34, -63]], label_at: [0, -66] };

function stretched(shape, source, target) {
  const [[ax, ay], [bx, by]] = [source.centre, target.centre];
  const [ux, uy] = [shape.to[0] - shape.from[0], shape.to[1] - shape.from[1]];
  const square = ux * ux + uy * uy;
  const length = Math.sqrt(square) * Math.hypot(bx - ax, by - ay) || 1;
  const moved = ([x, y]) => {
    const [dx, dy] = [x - shape.from[0], y - shape.from[1]];
    if (!square) return [ax + dx, ay + dy];
    const [along, aside] = [(dx * ux + dy * uy) / square, (dy * ux - dx * uy) / length];
    return [ax + along * (bx - ax) - aside * (by - ay), ay + along * (by - ay) + aside * (bx - ax)];
  };
  const onRim = ({ centre: [x, y], radius }, [towardsX, towardsY]) => {
    const angle = Math.atan2(towardsY - y, towardsX - x);
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  };
  const [first, second] = [moved(shape.curve[1]), moved(shape.curve[2])];
  return { curve: [onRim(source, first), first, second, onRim(target, second)], label_at: moved(shape.label_at) };
}

export function sketchArrow(source, target, isBent) {
  return stretched(source === target ? LOOP : isBent ? BENT : STRAIGHT, source, target);
}

// A scene for `document`, in the document's order, reusing what `routed` knows.
export function sketch(document, routed, isCurrent) {
  const knownNodes = new Map(routed?.nodes.map((node) => [node.name, node]));
  const key = (from, to) => JSON.stringify([from, to]);
  const knownArrows = new Map(
    routed?.arrows.map((arrow) => {
      const [source, target] = [routed.nodes[arrow.source], routed.nodes[arrow.target]];
      return [key(source.name, target.name), { ...arrow, from: source.centre, to: target.centre }];
    }),
  );
  const nodes = document.states.map(({ name, at, initial, accepting }) => {
    const known = knownNodes.get(name);
    return { name, centre: at, accepting, radius: known?.radius ?? RADIUS, entry: initial ? (known?.entry ?? [-1, 0]) : null };
  });
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const drawn = new Set(document.edges.map(({ from, to }) => key(from, to)));
  const arrows = document.edges.map(({ from, to, label }) => {
    const [source, target, known] = [byName.get(from), byName.get(to), knownArrows.get(key(from, to))];
    if (known && isCurrent) return known;
    const shape = known ? stretched(known, source, target) : sketchArrow(source, target, drawn.has(key(to, from)));
    return { ...shape, label: label.length > 24 && known ? known.label : label || "ε" };
  });
  return { nodes, arrows };
}
