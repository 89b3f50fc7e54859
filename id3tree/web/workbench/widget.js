// Shows the page in a frame, which keeps its styles and keys apart, and relays its messages.
function render({ model, el }) {
  const frame = document.createElement("iframe");
  const view = Math.random();
  frame.title = "Decision tree workbench";
  frame.sandbox = "allow-scripts allow-downloads allow-forms";
  frame.style = "width: 100%; height: 860px; border: 0";
  el.append(frame);

  const toPython = ({ source, data }) => source === frame.contentWindow && model.send({ ...data, view });
  const toPage = (answer) => {
    if (answer.view !== view) return;
    if (answer.reply.page) frame.srcdoc = answer.reply.page;
    else frame.contentWindow.postMessage(answer, "*");
  };
  addEventListener("message", toPython);
  model.on("msg:custom", toPage);
  model.send({ view, id: 0, message: "page" });
  return () => {
    removeEventListener("message", toPython);
    model.off("msg:custom", toPage);
  };
}

export default { render };
