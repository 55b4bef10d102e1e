// Shows a table that Python has escaped, and reports a click or Enter on a row that has a value.

export default function ({ parentElement, data, setTriggerValue }) {
  const holder = parentElement.querySelector(".rows") ?? parentElement.appendChild(document.createElement("div"));
  holder.className = "rows";
  holder.style.maxHeight = `${data.height}px`;
  if (holder.shown !== data.html) holder.innerHTML = holder.shown = data.html;
  const report = ({ target }) => {
    const row = target.closest("tr[data-value]");
    if (row && !String(getSelection())) setTriggerValue("clicked", { value: Number(row.dataset.value) });
  };
  holder.onclick = report;
  holder.onkeydown = (event) => event.key === "Enter" && report(event);
}
