// Draws the plan: a card for each stage, and an arrow for each exchange.
"use strict";

const FULL_CARD = { width: 236, height: 146, isFull: true };
const SMALL_CARD = { width: 176, height: 72, isFull: false };
const MOST_FULL_CARDS = 10;
const ARROW_LENGTH = 7;
// The share of its time for which a stage must be held up before its arrows show it.
const PRESSED_SHARE = 0.5;

function arrange(stages, size, isSideways) {
  const [length, breadth] = isSideways ? [size.width, size.height] : [size.height, size.width];
  const layout = layOut(stages, { length, breadth }, { length: isSideways ? 48 : 44, breadth: 16 });
  const point = (along, across) => (isSideways ? [along, across] : [across, along]);
  const [width, height] = point(layout.length, layout.breadth);
  return { ...layout, size, point, width, height };
}

// Left to right if that fits, or else downward; with smaller cards if need be; or the narrowest.
function chooseArrangement(stages, room) {
  const sizes = stages.length > MOST_FULL_CARDS ? [SMALL_CARD] : [FULL_CARD, SMALL_CARD];
  const choices = sizes.flatMap((size) => [true, false].map((way) => arrange(stages, size, way)));
  return (
    choices.find((choice) => choice.width <= room) ?? choices.sort((a, b) => a.width - b.width)[0]
  );
}

function drawEdge({ from, to, route }, { card, point }, job) {
  let end = route[0].along + card.length;
  let path = `M${point(end, route[0].across)}`;
  route.slice(1).forEach((node, i) => {
    const isLast = node === route.at(-1);
    const start = node.along - (isLast ? ARROW_LENGTH : 0);
    const middle = (end + start) / 2;
    path += `C${point(middle, route[i].across)} ${point(middle, node.across)} ${point(start, node.across)}`;
    end = node.along + card.length;
    if (!isLast) path += `L${point(end, node.across)}`;
  });
  const { along, across } = route.at(-1);
  const back = along - ARROW_LENGTH;
  const head = [point(along, across), point(back, across - 4), point(back, across + 4)];
  const isFlowing = job.stages[from].rateOut > 0 && job.stages[to].rateIn > 0;
  const state = job.stages[from].held >= PRESSED_SHARE ? "pressed" : isFlowing ? "flowing" : "";
  return shape(
    "g",
    { class: state },
    shape("path", { class: "edge", d: path }),
    shape("polygon", { class: "arrow", points: head.join(" ") }),
  );
}

function drawMeter(className, share) {
  const meter = element("div", `meter ${className}`);
  meter.style.setProperty("--share", formatShare(share));
  return meter;
}

function cardLine(label, value, className = "") {
  return element("div", "line", element("span", "faint", label), element("span", className, value));
}

function cardDetails(stage, job) {
  const chain = stage.operators.map((operator) => operator.split("(")[0]).join(" › ");
  const rates = { source: [stage.rateIn], sink: [stage.rateOut] }[stage.kind] ?? [
    stage.rateIn,
    stage.rateOut,
  ];
  return [
    element("div", "line chain faint", element("span", "", chain)),
    cardLine("rows", rates.map(formatRate).join(" → ")),
    stage.has_event_time &&
      cardLine("watermark", watermarkExcuse(stage) ?? formatLag(job.now_ms - stage.watermark_ms)),
    stage.kind === "keyed"
      ? cardLine("state", formatBytes(stage.state_bytes))
      : cardLine("in all", formatCount(stage.kind === "sink" ? stage.rows_out : stage.rows_in)),
    stage.late_rows > 0 && cardLine("late rows", formatCount(stage.late_rows), "warning"),
  ];
}

function cardSummary(stage) {
  const late = stage.late_rows > 0 && `${BRIEF.format(stage.late_rows)} late`;
  const state = stage.kind === "keyed" && formatBytes(stage.state_bytes);
  return [cardLine(formatRate(stage.rateIn), late || state, late ? "warning" : "faint")];
}

function drawCard(stage, position, { cards, card, size, point }, job) {
  const role = { [job.stalled_stage]: "waits", [job.holding_stage]: "holds" }[position];
  const node = element(
    "a",
    `card ${stage.kind}${role ? " stalled" : ""}`,
    element(
      "div",
      "line title",
      element("b", "", stage.name),
      element("span", role ? "warning" : "faint", `#${position + 1} ${role ?? ""}`),
    ),
    ...(size.isFull ? cardDetails(stage, job) : cardSummary(stage)),
    element("div", "meters", drawMeter("busy", stage.busy), drawMeter("held", stage.held)),
  );
  node.href = `#pipeline-${position + 1}`;
  node.title = stage.operators.join("\n");
  const [left, top] = point(cards[position].along, cards[position].across - card.breadth / 2);
  node.style.cssText = `left:${left}px;top:${top}px;width:${size.width}px;height:${size.height}px`;
  return node;
}

function showPlan(job) {
  const plan = byId("plan");
  if (job.stages.length === 0) return fill(plan, element("p", "faint", "No query is running yet."));
  const padding = 2 * parseFloat(getComputedStyle(plan).paddingLeft);
  const arrangement = chooseArrangement(job.stages, plan.clientWidth - padding);
  const canvas = element(
    "div",
    "canvas",
    shape("svg", {}, ...arrangement.edges.map((edge) => drawEdge(edge, arrangement, job))),
    ...job.stages.map((stage, position) => drawCard(stage, position, arrangement, job)),
  );
  canvas.style.cssText = `width:${arrangement.width}px;height:${arrangement.height}px`;
  fill(plan, canvas);
}
