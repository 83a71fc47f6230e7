// JupyterLab has no hook for changing an execute request, so this decorates the kernel connection.

/** @import { ISessionContext } from "@jupyterlab/apputils" */
/** @import { KernelMessage } from "@jupyterlab/services" */

/**
 * Let `modifyRequest` change each cell's execute request before it is sent.
 * @param {ISessionContext} sessionContext
 * @param {(
 *   content: KernelMessage.IExecuteRequestMsg["content"], metadata: Record<string, unknown>
 * ) => void} modifyRequest
 */
export function interceptCellRequests(sessionContext, modifyRequest) {
  sessionContext.kernelChanged.connect((_, { newValue: kernel }) => {
    if (!kernel) return;
    const requestExecute = kernel.requestExecute.bind(kernel);
    kernel.requestExecute = (content, disposeOnDone, metadata) => {
      if (metadata?.cellId) modifyRequest(content, metadata);
      return requestExecute(content, disposeOnDone, metadata);
    };
  });
}
