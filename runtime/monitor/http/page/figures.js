// Shows the job's figures: in tiles for the whole of it, and in a table for each stage.
"use strict";

const MOST_PARTITIONS_SHOWN = 12;

const ofKind = (job, kind) => job.stages.filter((stage) => stage.kind === kind);
const readRate = (job) => sum(ofKind(job, "source"), (stage) => stage.rateIn);
const writeRate = (job) => sum(job.stages, (stage) => stage.rateWritten);
const stateBytes = (job) => sum(job.stages, (stage) => stage.state_bytes);
const lateRows = (job) => sum(job.stages, (stage) => stage.late_rows);

// A stage with no watermark yet is behind all others.
const byWatermark = (a, b) =>
  (a.watermark_ms ?? -Number.MAX_VALUE) - (b.watermark_ms ?? -Number.MAX_VALUE);
const holdsTimeBack = (part) => !part.has_ended && !part.is_idle;

function slowestSource(job) {
  const timed = ofKind(job, "source").filter((stage) => stage.has_event_time);
  return timed.filter(holdsTimeBack).sort(byWatermark)[0] ?? timed[0];
}

function drawSparkline(values) {
  const top = Math.max(...values) || 1;
  const points = values.map((value, i) => [i, (23 - (20 * value) / top).toFixed(1)]).join(" ");
  const last = values.length - 1;
  return shape(
    "svg",
    { viewBox: `0 0 ${last} 24`, preserveAspectRatio: "none" },
    shape("polygon", { points: `0,24 ${points} ${last},24` }),
    shape("polyline", { points }),
  );
}

function drawTile(label, value, note, { trend = [], warns = false } = {}) {
  return element(
    "div",
    "tile",
    element("div", "faint", label),
    element("div", warns ? "value warning" : "value", value),
    element("div", "note faint", note),
    trend.length > 1 && drawSparkline(trend),
  );
}

function drawWatermarkTile(job) {
  const source = slowestSource(job);
  if (!source) return drawTile("Watermark", "–", "no event time");
  const warns = job.stall !== undefined;
  const excuse = watermarkExcuse(source);
  if (excuse) return drawTile("Watermark", excuse, source.name, { warns });
  const lag = job.now_ms - source.watermark_ms;
  const label = lag < 0 ? "Watermark, ahead by" : "Watermark lag";
  const time = formatTime(source.watermark_ms).split(".")[0];
  return drawTile(label, formatDuration(Math.abs(lag)), time, { warns });
}

function drawCheckpointTile({ checkpoints, now_ms }) {
  if (!checkpoints) return drawTile("Checkpoints", "off", "see --checkpoint-dir");
  const warns = checkpoints.failure_count > 0;
  const failures = warns ? `, ${formatCount(checkpoints.failure_count)} failed` : "";
  if (checkpoints.count === 0)
    return drawTile("Checkpoints", "none yet", `0 done${failures}`, { warns });
  const age = formatDuration(Math.max(0, now_ms - checkpoints.last_time_ms));
  const cost = `${formatBytes(checkpoints.last_bytes)} in ${formatDuration(checkpoints.last_duration_ms)}`;
  return drawTile(`Checkpoint ${checkpoints.last_id}`, `${age} ago`, cost + failures, { warns });
}

function showTiles(job, history) {
  const rows = (stages, key) =>
    plural(
      sum(stages, (stage) => stage[key]),
      "row",
    );
  const keys = plural(
    sum(job.stages, (stage) => stage.state_keys),
    "key",
  );
  const limit = job.memory_limit_bytes > 0 ? `, limit ${formatBytes(job.memory_limit_bytes)}` : "";
  const late = lateRows(job);
  fill(
    byId("tiles"),
    drawTile("Read", formatRate(readRate(job)), rows(ofKind(job, "source"), "rows_in"), {
      trend: history.map(readRate),
    }),
    drawTile("Written", formatRate(writeRate(job)), rows(job.stages, "rows_written"), {
      trend: history.map(writeRate),
    }),
    drawWatermarkTile(job),
    drawTile("Late rows", formatCount(late), "dropped", {
      warns: late > 0,
      trend: late > 0 ? history.map(lateRows) : [],
    }),
    drawTile("State", formatBytes(stateBytes(job)), keys + limit, {
      trend: history.map(stateBytes),
    }),
    drawCheckpointTile(job),
  );
}

function cell(value, ...notes) {
  return element(
    "td",
    "",
    value,
    ...notes.filter(Boolean).map((note) => element("div", "faint", note)),
  );
}

function watermarkCell(stage, job) {
  if (!stage.has_event_time) return cell("–");
  const excuse = watermarkExcuse(stage);
  return cell(
    excuse ?? formatTime(stage.watermark_ms),
    !excuse && formatLag(job.now_ms - stage.watermark_ms),
    stage.awaited_ms !== undefined && `fires at ${formatTime(stage.awaited_ms)}`,
  );
}

function stageRow(stage, position, job) {
  const inputs = stage.inputs.map((input) => `#${input + 1}`).join(", ");
  const about = [
    stage.kind,
    inputs && `from ${inputs}`,
    stage.copy_count > 1 && `in ${stage.copy_count} copies`,
  ];
  const isQuiet = stage.kind === "source" && !stage.has_ended && stage.quiet_ms >= 5000;
  const row = element(
    "tr",
    stage.kind,
    element(
      "td",
      "",
      element("b", "", `#${position + 1} ${stage.name}`),
      element("span", "kind", about.filter(Boolean).join(" ")),
      ...stage.operators.map((operator) => element("div", "operator", operator)),
    ),
    cell(
      formatCount(stage.rows_in),
      isQuiet ? `quiet for ${formatDuration(stage.quiet_ms)}` : formatRate(stage.rateIn),
    ),
    cell(formatCount(stage.rows_out), formatRate(stage.rateOut)),
    cell(stage.late_rows > 0 ? element("span", "warning", formatCount(stage.late_rows)) : "–"),
    stage.kind === "keyed"
      ? cell(formatBytes(stage.state_bytes), plural(stage.state_keys, "key"))
      : cell("–"),
    watermarkCell(stage, job),
    cell(formatShare(stage.busy)),
    cell(element("span", stage.held >= PRESSED_SHARE ? "warning" : "", formatShare(stage.held))),
  );
  row.id = `pipeline-${position + 1}`;
  return row;
}

// Those that hold the watermark back come first.
function partitionRows({ partitions }) {
  const row = (name, ...cells) => element("tr", "partition", cell(name), ...cells);
  const rows = [...partitions]
    .sort((a, b) => holdsTimeBack(b) - holdsTimeBack(a) || byWatermark(a, b))
    .slice(0, MOST_PARTITIONS_SHOWN)
    .map((partition) => {
      const quiet = cell(`quiet for ${formatDuration(partition.quiet_ms)}`);
      quiet.colSpan = 4;
      return row(
        partition.name,
        quiet,
        cell(watermarkExcuse(partition) ?? formatTime(partition.watermark_ms)),
      );
    });
  const rest = partitions.length - rows.length;
  return rest > 0 ? [...rows, row(`and ${plural(rest, "more partition")}`)] : rows;
}

function showPipelines(job) {
  const rows = job.stages.flatMap((stage, position) => [
    stageRow(stage, position, job),
    ...partitionRows(stage),
  ]);
  fill(byId("pipelines"), ...rows);
}
