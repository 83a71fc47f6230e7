// Uploads, pastes and downloads. The size is checked here, before anything is sent, because
// Jupyter drops the connection to the kernel on a message that is too large.

const MARKUP = `
  <input type="file" hidden>
  <div class="slr-paste" role="dialog" aria-label="Paste data" hidden>
    <textarea rows="8" wrap="off" spellcheck="false" aria-label="Pasted data"
      data-lm-suppress-shortcuts="true"
      placeholder="Copy two or more columns from a spreadsheet, and paste them here."></textarea>
    <div class="slr-shell">
      <button type="button" class="slr-button slr-primary">Use this data</button>
      <button type="button" class="slr-button">Close</button>
    </div>
  </div>`;
const URL_LIFETIME_MS = 60_000;

/** A widget that is displayed twice has two views, which must save one file.
 * @type {WeakSet<object>} */
const handledMessages = new WeakSet();

/** @type {(message: {filename?: string}, buffers: DataView[]) => void} */
function saveFile(message, buffers) {
  if (!message.filename || handledMessages.has(message)) return;
  handledMessages.add(message);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (buffers[0])]));
  link.download = message.filename;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), URL_LIFETIME_MS);
}

/** @type {import("@anywidget/types").Render} */
function render({ model, el, signal }) {
  el.innerHTML = MARKUP;
  const [fileInput] = el.querySelectorAll("input");
  const [textArea] = el.querySelectorAll("textarea");
  const [pasteDialog] = el.querySelectorAll("div");
  const [useButton, closeButton] = el.querySelectorAll("button");

  /** @type {(name: string, content: Blob) => Promise<void>} */
  async function sendContent(name, content) {
    const isTooLarge = content.size > model.get("max_bytes");
    model.send({ name, isTooLarge }, undefined, isTooLarge ? [] : [await content.arrayBuffer()]);
  }

  /** The text stays, so that a paste that fails can be corrected.
   * @type {(isOpen: boolean) => void} */
  function setPasteOpen(isOpen) {
    pasteDialog.hidden = !isOpen;
    const pasteButton = el.closest(".slr-explorer")?.querySelector("[data-transfer=paste]");
    /** @type {HTMLElement} */ (isOpen ? textArea : pasteButton).focus();
    if (isOpen) textArea.select();
  }

  /** @type {(event: MouseEvent) => void} */
  function handleToolbarClick({ target }) {
    if (!(target instanceof HTMLElement) || !target.closest(".slr-explorer")?.contains(el)) return;
    if (target.dataset.transfer === "upload") fileInput.click();
    if (target.dataset.transfer === "paste") setPasteOpen(Boolean(pasteDialog.hidden));
  }

  document.addEventListener("click", handleToolbarClick, { signal });
  fileInput.onchange = async () => {
    for (const file of fileInput.files ?? []) await sendContent(file.name, file);
    fileInput.value = ""; // so that the same file, once corrected, can be chosen again
  };
  pasteDialog.onkeydown = (event) => {
    if (event.key === "Escape") setPasteOpen(false);
    // JupyterLab cancels line breaks that are typed anywhere in a cell, so this inserts its own.
    if (event.key !== "Enter" || event.isComposing || event.target !== textArea) return;
    event.preventDefault();
    textArea.setRangeText("\n", textArea.selectionStart, textArea.selectionEnd, "end");
  };
  useButton.onclick = () => {
    sendContent("", new Blob([textArea.value]));
    setPasteOpen(false);
  };
  closeButton.onclick = () => setPasteOpen(false);
  model.on("msg:custom", saveFile);
}

export default { render };
