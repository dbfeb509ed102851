// The page is whole without this script, so its controls stay hidden until it has run.
const theme = document.getElementById("theme");
let dark = matchMedia("(prefers-color-scheme: dark)").matches;
theme.hidden = false;
theme.addEventListener("click", () => {
  dark = !dark;
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
});

const filter = document.getElementById("filter");
if (filter) {
  const workflows = [...document.querySelectorAll(".workflow")];
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const workflow of workflows) {
      const heading = workflow.firstElementChild.textContent.toLowerCase();
      workflow.hidden = !words.every((word) => heading.includes(word));
    }
    const shown = workflows.filter((workflow) => !workflow.hidden).length;
    document.getElementById("shown").textContent = shown < workflows.length ? `${shown} of ${workflows.length}` : shown;
  });
}

const search = document.getElementById("search");
if (search) {
  search.hidden = false;
  search.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const row of document.querySelectorAll(".requirement")) {
      row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
    }
  });
}
