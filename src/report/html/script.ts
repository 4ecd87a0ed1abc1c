/** Runs in the page, and filters each table of cases. With scripts turned off, the page shows every case. */
export const SCRIPT = `
const PAGE = 25;
for (const article of document.querySelectorAll("article")) {
  const form = article.querySelector(".filters");
  if (!form) continue;
  const [count, more] = [".count", ".more"].map((selector) => article.querySelector(selector));
  const rows = [...article.querySelectorAll(".cases tbody tr")];
  const texts = rows.map((row) => row.textContent.toLowerCase());
  let room = PAGE;
  let route = null;

  const draw = () => {
    const { text = "", kind, skill } = Object.fromEntries(new FormData(form));
    const words = text.toLowerCase().split(" ");
    let found = 0;
    rows.forEach((row, index) => {
      const { of, kinds, went } = row.dataset;
      const matches =
        (!skill || of === skill) &&
        (!kind || kinds.split(",").includes(kind)) &&
        (!route || went === route.dataset.route) &&
        words.every((word) => texts[index].includes(word));
      const hidden = !matches || ++found > room;
      if (row.hidden !== hidden) row.hidden = hidden;
    });
    const shown = found > room ? "The first " + room + " of " : "";
    const share = found < rows.length ? found + " matching, of " : "";
    count.textContent = shown + share + rows.length + " cases" + (route ? ": " + route.title : "");
    more.hidden = found <= room;
  };
  const filter = (chosen = null) => {
    [room, route] = [PAGE, chosen];
    draw();
  };
  const clear = () => {
    for (const field of form.querySelectorAll("input, select")) field.value = "";
  };

  form.hidden = false;
  form.addEventListener("input", () => filter());
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => {
    clear();
    filter();
  });
  more.addEventListener("click", () => {
    room *= 4;
    draw();
    if (more.hidden) count.focus({ preventScroll: true });
  });
  article.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-route], [data-skill]");
    if (!link) return;
    clear();
    if (link.dataset.skill && form.elements.skill) form.elements.skill.value = link.dataset.skill;
    filter(link.dataset.route ? link : null);
    form.parentElement.scrollIntoView();
    count.focus({ preventScroll: true });
  });
  draw();
}
`;
