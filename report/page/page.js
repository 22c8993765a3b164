/* Draws each section of the page from the data that html.c puts into it. */
"use strict";
const { report, sources, comparison, heaps, errors, leaks, advice } =
  JSON.parse(document.getElementById("data").textContent);
const CONTEXT_LINES = 2;
const FILLS = ["empty", "to ¼", "to ½", "to ¾", "to full"];

function bytes(n) {
  const unit = n < 1024 ? 0 : Math.floor(Math.log2(n) / 10);
  return unit ? `${(n / 1024 ** unit).toFixed(1)} ${" KMGTPE"[unit]}iB` : `${n} B`;
}
const sum = (rows, value) => rows.reduce((total, row) => total + (value(row) ?? 0), 0);
/* The totals are of the heap's blocks and the host's buffers together. */
const allTypes = [...report.types, ...report.buffer_types];
const total = key => sum(allTypes, row => row[key]);
const peakOf = row => Math.max(row.peak_bytes ?? 0, row.live_bytes ?? 0);
const placeOf = row => (row.file || "(unknown)") +
  (row.line ? `:${row.line}` : "instruction" in row ? ` (instruction ${row.instruction})` : "");
const sourceOf = place => Object.hasOwn(sources.files, place.file) ? sources.files[place.file] : {};

/* The names by which the filter knows a place: with and without its folder and its line. */
function namesOf(place) {
  const names = [placeOf(place), place.file];
  return [...names, ...names.map(name => name.slice(name.lastIndexOf("/") + 1))];
}

const changedTag = place =>
  sourceOf(place).changed ? element("span.tag.warning", "changed since the run") : "";

function usageColumns(rows, noun) {
  const most = largest(rows, peakOf), live = row => row.live_bytes ?? 0;
  const allLiveLeaked = report.checked && rows.every(row => row.leaked === row.live);
  const ifAny = (title, key) =>
    rows.some(row => key in row) ? [numberColumn(title, key, bytes)] : [];
  return [
    chartColumn(["live", "peak"], ["live", "peak"], row => [live(row), peakOf(row) - live(row)],
      () => most, row => `${bytes(live(row))} live of a peak of ${bytes(peakOf(row))}`),
    numberColumn("Live bytes", "live_bytes", bytes),
    ...ifAny("Peak bytes", "peak_bytes"),
    ...ifAny("Wanted bytes", "wanted_bytes"),
    ...allLiveLeaked ? [] : [numberColumn(`Live ${noun}`, "live")],
    ...report.checked ? [numberColumn("Leaked", "leaked", count, n => n ? "warn" : "quiet")] : [],
    numberColumn("Allocations", "allocations"),
    numberColumn("Failed", "failed", count, n => n ? "bad" : "quiet"),
  ];
}

function usageTable(id, rows, noun, textColumns, options) {
  const columns = [...textColumns, ...usageColumns(rows, noun)];
  const peak = columns.find(column => column.title === "Peak bytes");
  /* A row with no peak of its own sorts by what is live, which is the least that its peak can be. */
  if (peak) peak.value = peakOf;
  table(id, rows, { columns, sortedBy: peak?.title ?? "Live bytes", ...options });
}

function lineOfCode(place) {
  const text = sourceOf(place).lines?.[place.line];
  return text === undefined ? [] : [element("div.code", text.trim())];
}

/* The wrappers and containers between a site's line and the allocation itself. */
const chainOf = site =>
  (site.chain ?? []).map(step => element("div.code", `through ${step.function} at ${placeOf(step)}`));

const memoryTag = site =>
  site.memory && site.memory !== "device" ? element("span.tag", site.memory) : "";

/* `types` and `sites` are the names of two lists of the report, and of their sections. */
function showUsage(types, sites, noun) {
  usageTable(types, report[types], noun, [textColumn("Type", row => row.name)],
    { names: row => [row.name] });
  usageTable(sites, report[sites], noun,
    [textColumn("Line", placeOf, changedTag), textColumn("Type", row => row.type, memoryTag)],
    { names: row => [row.type, row.memory ?? "", ...namesOf(row)],
      detail: row => [...lineOfCode(row), ...chainOf(row)] });
}

function showPartitions() {
  const types = new Map([["shared", ["(the tokens that came too late for their own)"]]]);
  for (const { token, name } of report.types) types.set(token, [...types.get(token) ?? [], name]);
  const names = row => types.get(row.token) ?? [`token ${row.token}`], fill = row => row.fill ?? [];
  const columns = [
    textColumn("Types", row => names(row).join(", ")),
    chartColumn(FILLS, FILLS.map((_, i) => `fill-${i}`), fill, row => row.slabs || 1,
      row => fill(row).map((n, i) => `${count(n)} ${FILLS[i]}`).join(", ")),
    numberColumn("Slabs", "slabs"),
    numberColumn("In use", "used_bytes", bytes),
  ];
  table("partitions", report.partitions, { columns, names, sortedBy: "Slabs" });
}

const percentage = (share, sign) => share < 0.001 ? "under 0.1%"
  : sign + share.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });

/* It sorts by the size of the change, so that what shrank most is in the first rows too. */
function changeColumn(title, key, format) {
  const before = row => row.before[key] ?? 0, change = row => (row.after[key] ?? 0) - before(row);
  return {
    title, look: "number", value: row => Math.abs(change(row)),
    cell(row) {
      if (!change(row)) return [element("span.quiet", "=")];
      const [sign, look] = change(row) > 0 ? ["+", "bad"] : ["−", "good"];
      const size = Math.abs(change(row));
      const share = before(row) ? element("div.share", percentage(size / before(row), sign)) : "";
      return [element(`span.${look}`, sign + format(size)), share];
    },
  };
}

function showChanges(id, changes = {}) {
  const counters = [["Peak bytes", "peak_bytes", bytes], ["Live bytes", "live_bytes", bytes],
    ["Allocations", "allocations", count]];
  const fateOf = ({ before, after }) =>
    !("allocations" in before) ? "new" : !("allocations" in after) ? "gone" : "";
  const rows = Object.entries(changes).map(([name, pair]) =>
    ({ name, fate: fateOf(pair), ...pair, ...pair.after }));
  const columns = [
    textColumn("Type", row => row.name, row => row.fate && element("span.tag", row.fate)),
    ...counters.flatMap(([title, key, format]) =>
      [numberColumn(title, key, format), changeColumn(`Δ ${title.toLowerCase()}`, key, format)]),
  ];
  table(id, rows, { columns, names: row => [row.name, row.fate], sortedBy: "Δ peak bytes" });
}

function excerpt(caption, place, context = CONTEXT_LINES) {
  const code = element("pre"), { lines } = sourceOf(place);
  for (let step = -context; step <= context; step++) {
    const text = lines?.[place.line + step];
    if (text !== undefined)
      code.appendChild(element(step ? "span" : "span.here", text)).dataset.line = place.line + step;
  }
  const whyNone = !place.file || !place.line ? "The program had no line for this."
    : lines ? "This source has no such line."
    : "This source was not found. Name its folder with --sources=FOLDER.";
  return element("figure",
    element("figcaption", element("span.quiet", caption), " ", element("span.name", placeOf(place)),
      changedTag(place)),
    code.childElementCount ? code : element("span.quiet", whyNone));
}

const sentence = text => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/* report.h says what a finding has. Its own line is shown under `caption`. */
function showFindings(id, findings, caption, context) {
  const lines = finding => finding.notes.filter(note => note.caption);
  const remarks = finding => finding.notes.filter(note => !note.caption);
  list(id, findings, {
    container: element("div"),
    names: finding => [finding.rule, finding.severity, finding.type, finding.message,
      ...[finding, ...lines(finding)].flatMap(namesOf)],
    draw: finding =>
      element(`article.card.is-${finding.severity}`,
        element("h3", element("span.kind", finding.rule), finding.message),
        ...remarks(finding).map(note => element("p", sentence(note.message))),
        element("div.places", excerpt(caption, finding, context),
          ...lines(finding).map(note => excerpt(note.caption, note)))),
  });
}

const withSeverity = severity => errors.filter(error => error.severity === severity);

function tile(id, title, value, look = "", remark = "") {
  const made = element("div", element("dt", title), element(`dd.${look}`, value));
  if (remark) made.appendChild(element("dd.remark", remark)).title = remark;
  made.id = id;
  return made;
}

/* Without --checked the heap notices few errors, so a count of 0 alone would mislead. */
function errorsTile() {
  const found = withSeverity("error").length;
  const show = (...rest) => tile("error-count", "Errors", ...rest);
  const counted = remark => show(count(found), found ? "bad" : "", remark);
  /* Of a shader's run, only its heap says that it was checked. */
  const heapsChecked = report.heaps.length && report.heaps.every(heap => heap.checked);
  const someChecked = report.coverage.some(row => row.checked);
  const whollyChecked = heapsChecked || ((report.checked || someChecked) && !report.partly_checked);
  if (whollyChecked && !report.heaps.some(heap => heap.unchecked_code)) return counted("");
  if (report.checked || someChecked || report.heaps.some(heap => heap.checked))
    return counted("only partly checked");
  return found ? counted("not checked for more") : show("Not checked", "quiet", "run with --checked");
}

function showTotals() {
  const most = largest(allTypes, peakOf), top = allTypes.find(row => peakOf(row) === most);
  document.getElementById("heaps").append(heaps);
  document.getElementById("totals").append(
    tile("live", "Live at exit", bytes(total("live_bytes")), total("leaked") ? "warn" : "",
      total("leaked") ? `${bytes(total("leaked_bytes"))} leaked` : ""),
    tile("largest-peak", "Largest peak", bytes(top ? most : 0), "", top?.name),
    tile("peaks", "Sum of peaks", bytes(sum(allTypes, peakOf))),
    tile("allocations", "Allocations", count(total("allocations"))),
    tile("failed", "Failed", count(total("failed")), total("failed") ? "bad" : ""),
    errorsTile());
}

function showAdvice() {
  const notes = [...sources.problems.map(text => ({ severity: "warning", text })), ...advice];
  if (total("leaked")) {
    const holders = [[report.types, "block"], [report.buffer_types, "buffer"]]
      .map(([rows, noun]) => [sum(rows, row => row.leaked), noun]).filter(([n]) => n)
      .map(([n, noun]) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`).join(" and ");
    notes.unshift({ severity: "warning", text: `${bytes(total("leaked_bytes"))} leaked, in ${holders}` });
  }
  if (!allTypes.length && !advice.length)
    notes.push({ severity: "note", text: "nothing was allocated on the device" });
  /* The cures come last, after a warning for each type, and must be among the first that show. */
  if (notes.length > FIRST_CARDS) notes.splice(FIRST_CARDS / 2, 0, ...notes.splice(-FIRST_CARDS / 2));
  list("advice", notes, {
    container: element("ul"),
    draw: ({ severity, text }) => element(`li.${severity}`, sentence(text)),
  });
}

showTotals();
showAdvice();
showFindings("errors", withSeverity("error"), "At");
showFindings("warnings", withSeverity("warning"), "At");
showFindings("leaks", leaks.sort((a, b) => b.bytes - a.bytes), "Allocated at", 0);
showChanges("changes", comparison?.types);
showChanges("buffer-changes", comparison?.buffer_types);
showUsage("types", "sites", "blocks");
showUsage("buffer_types", "buffers", "buffers");
showPartitions();
connectFilter();
