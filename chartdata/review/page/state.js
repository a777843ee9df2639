// What the page knows, and every request that changes it.

import { $, counted } from "./dom.js";

export const state = {
  charts: [], // summaries, in the order in which to review them
  number: null, // of the chart on show
  view: null,
  row: null,
  tick: null, // { side, pixel }
  issue: null,
  series: null, // the name that new marks get
  waiting: 0,
  started: null,
};

const RANKS = { check: 0, unsupported: 1, failed: 2, ok: 3, approved: 4 };
const timers = {};
let queue = Promise.resolve();
let latest = 0;
let refused = -Infinity; // when a request last was
let approved = null; // the chart that has just been, which undo goes back to

export const refresh = () => document.dispatchEvent(new Event("refresh"));

export function tell(says, where = "news") {
  for (const id of ["news", "fault"]) $(id).textContent = id === where ? says : "";
  clearTimeout(timers.toast);
  if (where === "news") timers.toast = setTimeout(() => ($(where).textContent = ""), 5000);
}

export function address(path, query = {}) {
  return `api/${path}?${new URLSearchParams({ ...query, ...(state.started && { started: state.started }) })}`;
}

export async function request(path, { query, json, ...options } = {}) {
  if (json) Object.assign(options, { method: "POST", body: JSON.stringify(json), headers: { "Content-Type": "application/json" } });
  const response = await fetch(address(path, query), options).catch(() => {
    throw new Error("chartdata review is not running, so that was not saved.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Error(answer.detail ?? `chartdata met a fault (${response.status}). Its terminal says more.`);
}

const ask = async (...parts) => (await request(...parts)).json();

// One at a time and in order, since each edit builds on the one before. Resolves to whether it went well.
export function inTurn(work) {
  const run = async () => {
    document.body.setAttribute("data-busy", "");
    try {
      await work();
      return true;
    } catch (error) {
      tell(error.message, "fault");
      refused = performance.now();
      return false;
    } finally {
      document.body.removeAttribute("data-busy");
      refresh();
    }
  };
  return (queue = queue.then(run));
}

export async function list(anew = false) {
  const answer = await ask("charts", { query: { after: anew ? 0 : latest } });
  const known = new Map(state.charts.map((chart) => [chart.number, chart]));
  // A chart keeps its first rank, so that the list does not jump as it is worked through.
  const fresh = answer.charts.map((chart) => ({ ...chart, rank: known.get(chart.number)?.rank ?? RANKS[chart.state] }));
  state.charts = [...(anew ? [] : state.charts), ...fresh].sort((a, b) => a.rank - b.rank || a.number - b.number);
  latest = fresh.at(-1)?.number ?? latest;
  if (answer.fault && answer.fault !== state.fault) tell(answer.fault, "fault");
  Object.assign(state, { waiting: answer.waiting, started: answer.started, file: answer.file, fault: answer.fault });
}

export function nearest(pixel) {
  const apart = state.view.rows.map(({ anchor }) => (anchor.pixel ? Math.hypot(anchor.pixel[0] - pixel[0], anchor.pixel[1] - pixel[1]) : Infinity));
  const least = Math.min(...apart);
  return least < 3 ? apart.indexOf(least) : null;
}

function take(view, pixel) {
  approved = null;
  pixel ??= state.view?.rows[state.row]?.anchor.pixel;
  Object.assign(state, { view, issue: null });
  const kept = state.row === null || !view.rows.length ? null : Math.min(state.row, view.rows.length - 1);
  state.row = (pixel && nearest(pixel)) ?? kept;
  Object.assign(state.charts.find((chart) => chart.number === state.number) ?? {}, { state: view.state, edited: view.edited, type: view.type });
}

export async function load(number) {
  const view = number === null ? null : await ask(`charts/${number}`);
  Object.assign(state, { number, view: null, row: null, tick: null, series: null });
  if (view) take(view);
  history.replaceState(null, "", view ? `#${number}` : "#");
}

export const show = (number) => inTurn(() => load(number).then(() => tell("")));

export function found() {
  const wanted = $("filter").value.toLowerCase();
  return state.charts.filter((chart) => `${chart.name} ${chart.state}`.toLowerCase().includes(wanted));
}

// The charts in the list that come after this one, and then those before it.
function around() {
  const [place, listed] = [state.charts.findIndex((chart) => chart.number === state.number), new Set(found())];
  return [state.charts.slice(place + 1), state.charts.slice(0, place)].map((part) => part.filter((chart) => listed.has(chart)));
}

// Leaving a cell saves it. If that is refused, whatever the cell was left for is not done, so that the refusal is seen.
function unlessRefused(work) {
  const asked = performance.now();
  return inTurn(() => refused > asked - 700 || work());
}

export const step = (by) =>
  unlessRefused(async () => {
    const next = by > 0 ? around()[0][0] : around()[1].at(-1);
    if (next) await load(next.number);
    tell(next ? `${next.name}: ${next.state}.` : `This is the ${by > 0 ? "last" : "first"} chart.`);
  });

// `change` may be a function, to build the edit from the chart as it is when its turn comes.
export function edit(change, says = "Saved.") {
  const { number, row } = state;
  return inTurn(async () => {
    const json = typeof change === "function" ? change(number === state.number ? state.view : await ask(`charts/${number}`)) : change;
    const view = await ask(`charts/${number}/edits`, { json });
    if (number !== state.number) return;
    take(view, state.row === row ? (json.to ?? json.at) : null); // unless another mark has been chosen meanwhile
    tell(typeof says === "function" ? says(view) : says);
  });
}

export const travel = (way) =>
  inTurn(async () => {
    if (way === "undo" && approved !== null) await load(approved);
    if (!state.view?.[way]) return tell(`There is nothing to ${way}.`);
    take(await ask(`charts/${state.number}/${way}`, { method: "POST" }));
    tell(way === "undo" ? "Undone." : "Redone.");
  });

export function approve() {
  const { number } = state;
  return unlessRefused(async () => {
    if (!state.view || number !== state.number) return;
    const [{ name }, fresh] = [state.view, state.view.state !== "approved"];
    if (fresh) take(await ask(`charts/${number}/edits`, { json: { kind: "approve" } }));
    const next = around().flat().find((chart) => !["approved", "failed"].includes(chart.state));
    if (next) await load(next.number);
    approved = fresh ? number : null;
    tell(`Approved ${name}. ${next ? `Now ${next.name}: ${next.state}.` : "That was the last."}`);
  });
}

export const canUndoApproval = () => approved !== null;

export function upload(files) {
  const faults = [];
  let first = null;
  state.adding = (state.adding ?? 0) + files.length;
  refresh();
  for (const file of files) {
    inTurn(async () => {
      try {
        if (file.size > 1e8) throw new Error("it is larger than 100 MB. Open it from the command line.");
        const numbers = await ask("uploads", { method: "POST", body: file, query: { name: file.name } });
        await list();
        if (first === null) await load((first = numbers[0]));
      } catch (error) {
        faults.push(`${file.name}: ${error.message}`);
      }
      state.adding -= 1;
    });
  }
  inTurn(() => (faults.length ? tell(faults.slice(0, 5).join("\n"), "fault") : tell(`Added ${counted(files.length, "file")}.`)));
}

export const remove = () =>
  inTurn(async () => {
    await request(`charts/${state.number}`, { method: "DELETE" });
    await list(true);
    await load(state.charts[0]?.number ?? null);
    tell("Removed. Its corrections come back if you add it again.");
  });

export function choose({ row = null, tick = null, issue = null }) {
  Object.assign(state, { row, tick, issue, series: state.view.rows[row]?.anchor.series ?? state.series });
  refresh();
}

export const seriesNames = () => [...new Set(state.view.drawing.series.map((series) => series.name))];
export const colourOf = (name, names) => `c${Math.max(names.indexOf(name), 0) % 8}`;

export function newMarksSeries() {
  const names = seriesNames();
  return names.includes(state.series) ? state.series : (names[0] ?? "");
}

export function rowSaid(row) {
  return [row.anchor.series, row.anchor.group, row.label || "no label"].filter(Boolean).join(", ");
}
