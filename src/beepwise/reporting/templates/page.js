// Only a page of rows is in the document at a time, which keeps a long leaderboard quick.
(() => {
  const board = document.getElementById("leaderboard");
  if (!board) return;
  const PAGE = 25;
  const [body, search, count, more] = ["tbody", "input", "output", ".more"].map((s) => board.querySelector(s));
  const headings = [...board.querySelectorAll("th")];
  const rows = [...body.rows].map((element) => ({ element, name: element.cells[0].textContent.toLowerCase() }));
  let showsAll = false;

  function show() {
    const words = search.value.toLowerCase().split(/\s+/);
    const matching = rows.filter((row) => words.every((word) => row.name.includes(word)));
    const visible = showsAll ? matching : matching.slice(0, PAGE);
    body.replaceChildren(...visible.map((row) => row.element));
    count.textContent = `${visible.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")} shown`;
    more.hidden = visible.length === matching.length;
  }

  function sortBy(heading, column) {
    const isNumber = heading.classList.contains("n");
    const before = heading.getAttribute("aria-sort");
    const rising = before ? before === "descending" : !isNumber;
    const sign = rising ? 1 : -1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
    rows.sort((first, second) => {
      const [a, b] = [first, second].map((row) => row.element.cells[column]);
      const blanksLast = !a.textContent - !b.textContent;
      if (blanksLast || !a.textContent) return blanksLast;
      return sign * (isNumber ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent));
    });
    show();
  }

  headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(heading, column)));
  search.addEventListener("input", show);
  more.addEventListener("click", () => {
    showsAll = true;
    show();
  });
  show();
})();
