// Places a plan's stages in layers, so that rows flow one way and no edge passes under a card.
// `along` is measured with the flow and `across` at right angles, so a layout fits either way up.
"use strict";

const SWEEPS = 4;
const LANE_BREADTH = 4;

// A stage comes after all its inputs, and then as close to its consumers as it can.
function assignLayers(stages) {
  const layers = [];
  stages.forEach((stage) => layers.push(Math.max(-1, ...stage.inputs.map((i) => layers[i])) + 1));
  for (let i = stages.length - 1; i >= 0; i--) {
    const consumers = layers.filter((_, j) => stages[j].inputs.includes(i));
    if (consumers.length > 0) layers[i] = Math.min(...consumers) - 1;
  }
  return layers;
}

// An edge that skips layers gets a narrow node in each, which keeps a lane free for it.
function buildGraph(stages, breadth) {
  const nodes = [];
  const addNode = (layer, breadth) => {
    nodes.push({ layer, breadth, across: nodes.length, before: [], after: [] });
    return nodes.at(-1);
  };
  const cards = assignLayers(stages).map((layer) => addNode(layer, breadth));
  const edges = stages.flatMap((stage, to) =>
    [...new Set(stage.inputs)].map((from) => {
      const route = [cards[from]];
      for (let layer = cards[from].layer + 1; layer <= cards[to].layer; layer++) {
        const next = layer < cards[to].layer ? addNode(layer, LANE_BREADTH) : cards[to];
        next.before.push(route.at(-1));
        route.at(-1).after.push(next);
        route.push(next);
      }
      return { from, to, route };
    }),
  );
  return { nodes, cards, edges };
}

// Moves each node toward the mean of its neighbours on one side. Nodes that would overlap join in
// a block, which sits where its members want to be on average.
function settleLayer(layer, side, gap) {
  for (const node of layer) {
    const neighbours = node[side];
    node.wish = neighbours.length
      ? sum(neighbours, (n) => n.across) / neighbours.length
      : node.across;
  }
  layer.sort((a, b) => a.wish - b.wish);
  const blocks = [];
  let packed = 0;
  for (const node of layer) {
    node.packed = packed + node.breadth / 2;
    packed += node.breadth + gap;
    let members = [node];
    const shift = () => sum(members, (n) => n.wish - n.packed) / members.length;
    while (blocks.length > 0 && blocks.at(-1).shift >= shift()) {
      members = [...blocks.pop().members, ...members];
    }
    blocks.push({ members, shift: shift() });
  }
  blocks.forEach(({ members, shift }) =>
    members.forEach((n) => {
      n.across = n.packed + shift;
    }),
  );
}

// `card` and `gap` each have a `length`, along, and a `breadth`, across. A node's `along` is where
// it starts, and its `across` is its middle.
function layOut(stages, card, gap) {
  const { nodes, cards, edges } = buildGraph(stages, card.breadth);
  const layers = [];
  nodes.forEach((node) => (layers[node.layer] ??= []).push(node));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    [...layers].reverse().forEach((layer) => settleLayer(layer, "after", gap.breadth));
    layers.forEach((layer) => settleLayer(layer, "before", gap.breadth));
  }
  const least = Math.min(...nodes.map((node) => node.across - node.breadth / 2));
  for (const node of nodes) {
    node.across -= least;
    node.along = node.layer * (card.length + gap.length);
  }
  const length = layers.length * (card.length + gap.length) - gap.length;
  const breadth = Math.max(...nodes.map((node) => node.across + node.breadth / 2));
  return { cards, edges, card, length, breadth };
}
