// The `_esm` of every ScriptWidget, so it is kept short. scripts.py describes the protocol.

/** @typedef {{promise: Promise<any>, resolve: (value: any) => void, isInstalled?: boolean}} Asset */
/** @type {Record<string, Asset>} */
const assets = (/** @type {any} */ (globalThis).slrAssets ??= {});
const getAsset = (/** @type {string} */ id) => (assets[id] ??= Promise.withResolvers());

/** @type {(sources?: Record<string, string>) => void} */
function installAssets(sources = {}) {
  for (const [id, text] of Object.entries(sources)) {
    const asset = getAsset(id);
    if (asset.isInstalled) continue;
    asset.isInstalled = true;
    if (id.endsWith(".css")) document.head.appendChild(document.createElement("style")).append(text);
    else asset.resolve(import(URL.createObjectURL(new Blob([text], { type: "text/javascript" }))));
  }
}

/** anywidget drops every message to a model that a busy page took over 2 s to load.
 * @type {(model: any) => Promise<void>} */
async function recoverFromLoadTimeout(model) {
  await model._handle_comm_msg({ content: { data: {} } }).catch(() => {
    if (!model.comm) return; // closed in the meantime
    const base = Object.getPrototypeOf(model.constructor.prototype);
    model.comm.on_msg(base._handle_comm_msg.bind(model));
    model.comm.send({ method: "request_state" });
    model.send({ assetRequest: true });
  });
}

const ignoreMessage = () => {};

/** JupyterLab keeps every closed comm, whose handlers would keep its model and that model's views.
 * @type {(model: any) => void} */
function detachCommsOnClose(model) {
  let base = model;
  while (!Object.hasOwn(base, "_handle_comm_closed")) base = Object.getPrototypeOf(base);
  const close = base.close;
  if (close.name === "closeAndDetach") return;
  base.close = function closeAndDetach(/** @type {boolean} */ isCommClosed) {
    this.comm?.on_msg(ignoreMessage);
    this.comm?.on_close(ignoreMessage);
    return close.call(this, isCommClosed);
  };
}

/** @type {import("@anywidget/types").AnyWidget} */
export default {
  initialize({ model }) {
    const manager = model.widget_manager;
    manager.get_model(model.get("_comm_id")).then((widgetModel) => {
      detachCommsOnClose(widgetModel);
      return recoverFromLoadTimeout(widgetModel);
    });
    installAssets(model.get("_assets"));
    model.on("msg:custom", (message, buffers) => {
      installAssets(message.assets);
      message.updates?.forEach(async (/** @type {any} */ { modelId, state, bufferIndices }) => {
        for (const key in bufferIndices) state[key].value = buffers[bufferIndices[key]];
        const target = /** @type {any} */ (await manager.get_model(modelId));
        target.set_state(await target.constructor._deserialize_state(state, manager));
      });
    });
  },
  async render(context) {
    const ids = context.model.get("_asset_ids");
    if (!ids.map(getAsset).every((/** @type {Asset} */ asset) => asset.isInstalled)) {
      context.model.send({ assetRequest: true });
    }
    const module = await getAsset(ids[0]).promise;
    if (!context.signal.aborted) return module.default.render(context);
  },
};
