// Asks the job for its status every second, turns counts into rates, and shows the result.
"use strict";

const POLL_MS = 1000;
const PATIENCE_MS = 5000;
const RATE_WINDOW_MS = 3000;
const HISTORY_LENGTH = 120;

// Of the present step, oldest first.
let statuses = [];

// Rates are taken over the last few seconds. The first status gives those since the step began.
function addRates(job) {
  const earlier =
    statuses.findLast((old) => job.uptime_ms - old.uptime_ms >= RATE_WINDOW_MS) ?? statuses[0];
  const elapsedMs = Math.max(1, earlier ? job.uptime_ms - earlier.uptime_ms : job.step_uptime_ms);
  job.stages.forEach((stage, i) => {
    const perSecond = (key) =>
      (1000 * Math.max(0, stage[key] - (earlier?.stages[i][key] ?? 0))) / elapsedMs;
    stage.rateIn = perSecond("rows_in");
    stage.rateOut = perSecond("rows_out");
    stage.rateWritten = perSecond("rows_written");
    stage.busy = Math.min(1, perSecond("busy_ns") / 1e9 / Math.max(1, stage.copy_count));
    stage.held = Math.min(1, perSecond("held_ns") / 1e9);
  });
}

function remember(job) {
  const last = statuses.at(-1);
  const goesOn =
    last &&
    last.step === job.step &&
    last.uptime_ms <= job.uptime_ms &&
    last.stages.length === job.stages.length;
  statuses = goesOn ? statuses.slice(1 - HISTORY_LENGTH) : [];
  addRates(job);
  statuses.push(job);
}

function showState(job, state) {
  document.title = `${job.name || "stc"} · ${state}`;
  byId("state").className = state;
  fill(byId("state"), state);
}

function showHeader(job) {
  fill(byId("name"), job.name || "Job");
  showState(job, job.stall && job.state === "running" ? "stalled" : job.state);
  const facts = [
    job.step_count > 1 && `step ${job.step} of ${job.step_count}`,
    `up ${formatDuration(job.uptime_ms)}`,
    job.thread_count > 0 && plural(job.thread_count, "thread"),
  ];
  fill(byId("facts"), facts.filter(Boolean).join(" · "));
}

// The pace is that since the oldest status, as a restored job does not start at 0.
function showProgress({ progress, uptime_ms }) {
  const section = byId("progress");
  section.hidden = progress === undefined;
  if (section.hidden) return;
  const oldest = statuses.find((old) => old.progress > 0) ?? { progress, uptime_ms };
  const pace = (progress - oldest.progress) / (uptime_ms - oldest.uptime_ms);
  const left =
    pace > 0 && progress < 1 ? `, about ${formatDuration((1 - progress) / pace)} left` : "";
  section.firstChild.value = progress;
  fill(section.lastChild, `${Math.floor(progress * 100)}% read${left}`);
}

function show(job) {
  remember(job);
  byId("gone").hidden = true;
  byId("stall").hidden = !job.stall;
  fill(byId("diagnosis"), job.stall ?? "");
  showHeader(job);
  showProgress(job);
  showTiles(job, statuses);
  showPlan(job);
  showPipelines(job);
}

function showGone() {
  const job = statuses.at(-1);
  const time = formatTime(job.now_ms).split(".")[0];
  showState(job, "gone");
  byId("gone").hidden = false;
  fill(
    byId("gone"),
    `The job has ended, or cannot be reached. These figures are from ${time} UTC.`,
  );
}

async function fetchStatus() {
  try {
    const reply = await fetch("status.json", { signal: AbortSignal.timeout(PATIENCE_MS) });
    return reply.ok ? await reply.json() : null;
  } catch {
    return null;
  }
}

// It goes on after a failure, and so finds a job that has started again.
async function poll() {
  const job = await fetchStatus();
  setTimeout(poll, POLL_MS);
  if (job) show(job);
  else showGone();
}

show(JSON.parse(byId("first-status").textContent));
addEventListener("resize", () => showPlan(statuses.at(-1)));
setTimeout(poll, POLL_MS);
