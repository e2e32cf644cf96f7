// Figures as text, and text as elements. Nothing on the page is ever parsed as HTML.
"use strict";

// Children that are strings become text. Those that are false or absent are left out.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

// Makes `node` look like `wanted` by changing only what differs, which keeps the reader's
// selection, focus and tooltip across an update.
function morph(node, wanted) {
  if (node.nodeName !== wanted.nodeName) {
    node.replaceWith(wanted);
  } else if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== wanted.data) node.data = wanted.data;
  } else if (!node.isEqualNode(wanted)) {
    for (const name of node.getAttributeNames()) {
      if (!wanted.hasAttribute(name)) node.removeAttribute(name);
    }
    for (const { name, value } of wanted.attributes) {
      // The page's policy admits styles only through their own interface.
      if (name === "style") node.style.cssText = value;
      else node.setAttribute(name, value);
    }
    fill(node, ...wanted.childNodes);
  }
}

function fill(parent, ...children) {
  const present = [...parent.childNodes];
  present.slice(children.length).forEach((node) => node.remove());
  children.forEach((child, i) => {
    const wanted = typeof child === "string" ? new Text(child) : child;
    if (present[i]) morph(present[i], wanted);
    else parent.append(wanted);
  });
}

const byId = (id) => document.getElementById(id);
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

const BRIEF = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const formatCount = (count) => count.toLocaleString("en");
const formatRate = (rate) => `${BRIEF.format(rate < 10 ? rate.toFixed(1) : Math.round(rate))}/s`;
const formatShare = (share) => `${Math.round(share * 100)}%`;
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

function formatBytes(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  const size = bytes / 1024 ** power;
  return `${size.toFixed(power > 0 && size < 100 ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

function formatDuration(ms) {
  const seconds = Math.floor(ms / 1000);
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.floor(seconds / unit));
  if (days >= 730) return `${BRIEF.format(days / 365.25)} years`;
  if (days > 0) return `${days} d ${hours % 24} h`;
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  if (minutes > 0) return `${minutes} min ${seconds % 60} s`;
  return seconds > 0 ? `${(ms / 1000).toFixed(seconds < 10 ? 1 : 0)} s` : `${Math.round(ms)} ms`;
}

function formatTime(ms) {
  const date = new Date(ms);
  return isNaN(date)
    ? `${ms} ms`
    : date
        .toISOString()
        .replace("T", " ")
        .replace(/(\.000)?Z/, "");
}

const formatLag = (ms) => `${formatDuration(Math.abs(ms))} ${ms < 0 ? "ahead" : "behind"}`;

// Of a stage or a partition: why it has no watermark that counts, if so.
function watermarkExcuse(part) {
  if (part.has_ended) return "ended";
  if (part.is_idle) return "idle";
  return part.watermark_ms === undefined ? "none yet" : null;
}
