// What runs in the page. With scripts turned off, the page shows every case and has no buttons to copy.

/** A browser may refuse the clipboard to a file or a frame. The older command often works there. */
const COPY = `
for (const button of document.querySelectorAll(".copy")) {
  const [text, status] = [".text", ".copied"].map((selector) => button.closest(".block").querySelector(selector));
  button.hidden = false;
  button.addEventListener("click", async () => {
    for (const other of document.querySelectorAll(".copied")) other.textContent = "";
    try {
      await navigator.clipboard.writeText(text.textContent);
      status.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text);
      status.textContent = document.execCommand("copy") ? "Copied" : "Not copied. The text is selected: copy it yourself.";
    }
  });
}
`;

/** Tab stops at one cell, since there may be hundreds. The arrow keys reach the others. */
const HEAT_MAP = `
for (const grid of document.querySelectorAll(".heat")) {
  const cells = [...grid.querySelectorAll("button")];
  const columnOf = (cell) => cell.parentElement.cellIndex;
  const nearestIn = (row, from) =>
    [...(row?.querySelectorAll("button") ?? [])].sort(
      (a, b) => Math.abs(columnOf(a) - columnOf(from)) - Math.abs(columnOf(b) - columnOf(from)),
    )[0];
  const rows = [...new Set(cells.map((cell) => cell.closest("tr")))];
  const stopAt = (chosen) => {
    for (const cell of cells) cell.tabIndex = cell === chosen ? 0 : -1;
  };
  grid.addEventListener("focusin", ({ target }) => {
    stopAt(target);
    // The headings stay in place, and must not cover the cell.
    const corner = grid.rows[0].cells[0];
    grid.parentElement.style.scrollPadding = corner.offsetHeight + "px 0 0 " + corner.offsetWidth + "px";
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  grid.addEventListener("keydown", (event) => {
    const { target, key, altKey, ctrlKey, metaKey } = event;
    const [index, row] = [cells.indexOf(target), rows.indexOf(target.closest("tr"))];
    const moves = {
      ArrowLeft: cells[index - 1],
      ArrowRight: cells[index + 1],
      ArrowUp: nearestIn(rows[row - 1], target),
      ArrowDown: nearestIn(rows[row + 1], target),
      Home: cells[0],
      End: cells.at(-1),
    };
    if (!(key in moves) || altKey || ctrlKey || metaKey) return;
    event.preventDefault();
    moves[key]?.focus({ preventScroll: true });
  });
  stopAt(cells[0]);
}
`;

/**
 * The form's fields are the only state of the filters. They are kept in the history entry, and the browser's
 * own restoring is turned off, since it fills in the fields without telling the script.
 */
const FILTERS = `
const PAGE = 25;
for (const article of document.querySelectorAll("article")) {
  const form = article.querySelector(".filters");
  if (!form) continue;
  const [count, more] = [".count", ".more"].map((selector) => article.querySelector(selector));
  const fields = [...form.querySelectorAll("input, select")];
  const rows = [...article.querySelectorAll(".cases tbody tr")].map((element) => ({
    element,
    of: element.dataset.of,
    went: element.dataset.went,
    groups: element.dataset.groups.split("|"),
    kinds: element.dataset.kinds.split("|"),
    request: element.querySelector(".query").textContent,
    text: element.textContent.toLowerCase(),
  }));
  const plural = (number, noun) => number + " " + noun + (number === 1 ? "" : "s");
  let room = PAGE;

  const draw = () => {
    const values = Object.fromEntries(new FormData(form));
    const { text, skill, group, pair, kind } = values;
    const words = text.toLowerCase().split(" ");
    const among = rows.filter(
      (row) =>
        (!skill || row.of === skill) &&
        (!group || row.groups.includes(group)) &&
        (!pair || row.went === pair) &&
        words.every((word) => row.text.includes(word)),
    );
    const ofKind = (wanted) => among.filter(({ kinds }) => !wanted || kinds.includes(wanted));
    // Each count says what it is out of: the cases that the other filters leave.
    for (const option of form.elements.kind.options)
      if (option.value) option.text = option.value + " (" + ofKind(option.value).length + " of " + among.length + ")";
    const found = ofKind(kind);
    const shown = new Set(found.slice(0, room));
    for (const row of rows) if (row.element.hidden === shown.has(row)) row.element.hidden = !shown.has(row);
    const requests = new Set(found.map(({ request }) => request)).size;
    count.textContent =
      (found.length > room ? "The first " + room + " of " : "") +
      (found.length < rows.length ? found.length + " matching, of " : "") +
      plural(rows.length, "case") +
      (pair && requests < found.length ? ". They hold " + plural(requests, "request") + ", since skills can share one." : "");
    more.hidden = found.length <= room;
    try {
      history.replaceState({ ...history.state, [article.id]: { values, room } }, "");
    } catch {
      // A frame may have no history. The filters then start empty, which is also true.
    }
  };
  const show = ({ values = {}, room: wanted = PAGE } = {}) => {
    for (const field of fields) {
      field.value = values[field.name] ?? "";
      // The file may have been replaced by another report, which lacks that option.
      if (field.selectedIndex === -1) field.value = "";
    }
    room = wanted;
    draw();
  };

  form.hidden = false;
  form.addEventListener("input", () => {
    room = PAGE;
    draw();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => show());
  more.addEventListener("click", () => {
    room *= 4;
    draw();
    if (more.hidden) count.focus({ preventScroll: true });
  });
  article.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-route], [data-skill]");
    if (!link) return;
    show({ values: { skill: link.dataset.skill, pair: link.dataset.route } });
    form.parentElement.scrollIntoView();
    count.focus({ preventScroll: true });
  });
  // A link to a section makes a new history entry, which needs the filters too.
  addEventListener("hashchange", draw);
  addEventListener("pageshow", draw);
  show(history.state?.[article.id]);
}
`;

export const SCRIPT = COPY + HEAT_MAP + FILTERS;
