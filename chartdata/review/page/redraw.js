// The chart drawn again from its table, to compare with the picture.

import { $, h } from "./dom.js";
import { choose, colourOf, seriesNames, state } from "./state.js";

const UNIX_DAY = 719163; // the ordinal of 1 January 1970
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });

const spell = (value) => (Math.abs(value) >= 1e5 && Math.abs(value) < 1e15 ? compact.format(value) : String(Number(value.toPrecision(10))));
const dayOf = (ordinal) => new Date((Math.round(ordinal) - UNIX_DAY) * 864e5).toJSON()?.slice(0, 10) ?? "";
const clipped = (says, most) => (says.length > most ? `${says.slice(0, Math.max(most - 1, 1))}…` : says);

// Maps values onto pixels, with round ticks.
function ruler(values, isLog, from, to, count) {
  const levels = isLog ? values.filter((value) => value > 0).map(Math.log10) : values;
  let [low, high] = levels.length ? [Math.min(...levels), Math.max(...levels)] : [0, 1];
  const room = 0.05 * (high - low || Math.abs(high) || 1);
  [low, high] = [low === 0 && !isLog ? 0 : low - room, high + room];
  if (isLog && high - low < 2) [low, high] = [Math.floor(low), Math.ceil(high)];
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const step = Math.max([1, 2, 5, 10].find((own) => (high - low) / (own * power) <= count) * power, isLog ? 1 : 0);
  const ticks = Array.from({ length: count + 1 }, (_, n) => (Math.ceil(low / step) + n) * step).filter((tick) => tick <= high);
  const at = (value) => from + (((isLog ? (value > 0 ? Math.log10(value) : low) : value) - low) / (high - low)) * (to - from);
  return { at, ticks: ticks.map((tick) => (isLog ? 10 ** tick : tick)), say: spell };
}

function categoryRuler(names, from, to, turned) {
  const pitch = (to - from) / names.length;
  const every = Math.ceil((turned ? 13 : Math.min(6.5 * Math.max(...names.map((name) => name.length)) + 6, 46)) / pitch);
  return {
    at: (place) => from + (place + 0.5) * pitch,
    ticks: [...names.keys()].filter((place) => place % every === 0),
    say: (place) => clipped(names[place], turned ? 17 : Math.floor((every * pitch) / 6.5)),
  };
}

function markShape(series, mark, { point, along, across }) {
  const end = mark.base + mark.value;
  const [cx, cy] = point(along.at(mark.at), across.at(end));
  const own = { class: `drawn ${mark.row === state.row ? "chosen" : ""}`, onclick: () => choose({ row: mark.row }) };
  const tips = [end - mark.errors[0], end + mark.errors[1]].map((tip) => point(along.at(mark.at), across.at(tip)));
  const half = state.view.drawing.width / 2;
  const corners = [[-half, mark.base], [half, mark.base], [half, end], [-half, end]].map(([by, value]) => point(along.at(mark.at + by), across.at(value)));
  const rise = Math.abs(across.at(1) - across.at(0));
  const dot = (level) => h("circle", { cx, cy: across.at(level + 1), r: Math.min(rise / 2.2, 6) });
  return h("g", own,
    series.kind === "bars" ? h("polygon", { points: corners.join(" ") })
      : series.kind === "dots" ? Array.from({ length: Math.min(mark.value, 200) }, (_, level) => dot(level))
        : h("circle", { cx, cy, r: mark.row === state.row ? 5 : series.marks.length > 40 ? 2 : 3.2 }),
    mark.errors.some(Boolean) && h("path", { class: "error", d: `M${tips[0]}L${tips[1]}` }));
}

function drawing() {
  const { drawing: { series, categories, dated }, turned, axes } = state.view;
  const { width, height } = $("redraw")?.getBoundingClientRect() ?? { width: 480, height: 200 };
  const isLog = (side) => axes.find((axis) => axis.side === side)?.typed.scale === "log";
  const [left, right, top, bottom] = [turned ? 120 : 54, width - (axes.length > 2 ? 54 : 18), 8, height - 24];
  const point = (place, level) => (turned ? [level, place] : [place, level]);
  const places = series.flatMap((own) => own.marks.map((mark) => mark.at));
  const along = categories.length
    ? categoryRuler(categories, ...(turned ? [top, bottom] : [left, right]), turned)
    : { ...ruler(places, isLog("x"), left, right, dated ? 4 : 7), ...(dated && { say: dayOf }) };
  const rulers = new Map();
  for (const side of new Set(series.map((own) => own.side))) {
    const reach = (own, mark) => [mark.base + mark.value - mark.errors[0], mark.base + mark.value + mark.errors[1], ...(["bars", "dots"].includes(own.kind) ? [0] : [])];
    const values = series.filter((own) => own.side === side).flatMap((own) => own.marks.flatMap((mark) => reach(own, mark)));
    rulers.set(side, ruler(values, isLog(side), ...(turned ? [left, right] : [bottom, top]), 6));
  }
  const below = (x, says) => h("text", { x, y: bottom + 16, "text-anchor": "middle" }, says);
  const beside = (y, says, side) => h("text", { x: side === "y2" ? right + 7 : left - 7, y, dy: "0.33em", "text-anchor": side === "y2" ? "start" : "end" }, says);
  const rule = (at) => h("path", { class: "rule", d: turned ? `M${at} ${top}V${bottom}` : `M${left} ${at}H${right}` });
  const names = seriesNames();
  const drawn = (own) => {
    const across = rulers.get(own.side);
    const path = own.marks.map((mark, n) => `${mark.group === own.marks[n - 1]?.group ? "L" : "M"}${along.at(mark.at)} ${across.at(mark.value)}`);
    return h("g", { class: colourOf(own.name, names) },
      own.kind === "line" && h("path", { class: "course", d: path.join("") }),
      own.marks.map((mark) => markShape(own, mark, { point, along, across })));
  };
  return h("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The chart, drawn again from the table" },
    h("g", null, [...rulers].map(([side, own], n) => own.ticks.map((tick) => [!n && rule(own.at(tick)), (turned ? below : beside)(own.at(tick), own.say(tick), side)]))),
    h("g", null, along.ticks.map((tick) => (turned ? beside : below)(along.at(tick), along.say(tick)))),
    series.map(drawn));
}

export function redrawPanel() {
  const { rows, description } = state.view;
  return h("section", { class: "card redraw", "aria-labelledby": "redraw-heading" },
    h("div", { class: "bar" }, h("h3", { id: "redraw-heading" }, "Redrawn")),
    h("div", { id: "redraw" }, rows.length ? drawing() : h("p", { class: "blank" }, "Nothing to draw yet.")),
    h("details", { class: "description" }, h("summary", null, "Description, for alt text"), h("p", null, description)));
}
