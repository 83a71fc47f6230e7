// Corrects three behaviours of JupyterLite's Python kernel, by wrapping its factory.

/**
 * @param {any} kernelSpecs JupyterLite's IKernelSpecs.
 * @param {any} serviceWorkerManager
 */
export function wrapKernelFactory({ factories }, serviceWorkerManager) {
  const createKernel = factories.get("python");
  factories.set("python", async (/** @type {any} */ options) => {
    // A kernel that starts before the service worker is registered cannot read data files.
    if (navigator.serviceWorker) await serviceWorkerManager.ready.catch(() => {});
    const kernel = await createKernel({
      ...options,
      sendMessage(/** @type {any} */ message) {
        // JupyterLite ignores `stop_on_error`: an error drops every queued request, unless its
        // cause is an interrupt.
        const isReply = message.header.msg_type === "execute_reply";
        if (isReply && kernel.parent?.content.stop_on_error === false) {
          message.metadata.cause = "interrupt";
        }
        options.sendMessage(message);
      },
    });
    answerCommInfoRequests(kernel, options.sendMessage);
    return kernel;
  });
}

/**
 * JupyterLite never answers a comm_info_request, on which the slr-widgets extension waits.
 * @param {any} kernel
 * @param {(message: object) => void} sendMessage
 */
function answerCommInfoRequests(kernel, sendMessage) {
  const handleMessage = kernel.handleMessage.bind(kernel);
  kernel.handleMessage = async (/** @type {any} */ request) => {
    await handleMessage(request);
    const { header } = request;
    if (header.msg_type !== "comm_info_request") return;
    sendMessage({
      channel: "shell",
      header: { ...header, msg_id: `${header.msg_id}-reply`, msg_type: "comm_info_reply" },
      parent_header: header,
      metadata: {},
      content: await kernel.commInfoRequest(request.content),
    });
  };
}
