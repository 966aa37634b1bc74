// Files arrive over the visitor's own connection and are saved from memory, so no URL on the server ever holds them.
export default function ({ parentElement, data }) {
  const buttons = data.map(({ label, name, base64 }) => {
    const button = Object.assign(document.createElement("button"), { textContent: label });
    button.onclick = () => {
      const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 10000);
    };
    return button;
  });
  parentElement.querySelector(".files").replaceChildren(...buttons);
}
