// Files arrive over the visitor's own connection and are saved from memory, so no URL on the server ever holds them.
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// The click that saves may also be what submits an edited caption, so the page must be up to date first.
async function pageIsCurrent() {
  const app = document.querySelector("[data-testid=stApp]");
  do await pause(150);
  while (/running|requested/i.test(app?.dataset.testScriptState.replace("notRunning", "") ?? ""));
  await pause(50);
}

function save({ name, base64 }) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

export default function ({ parentElement, data }) {
  const row = parentElement.querySelector(".files");
  row.files = data;
  while (row.children.length > data.length) row.lastChild.remove();
  data.forEach(({ label }, index) => {
    const button = row.children[index] ?? row.appendChild(document.createElement("button"));
    button.textContent = label;
    button.onclick = () => pageIsCurrent().then(() => save(row.files[index]));
  });
}
