// What the course adds to JupyterLite's page.
const NARROW = 760;
const FIRST_NOTEBOOK = "00_start_here.ipynb";
const ASKED = new URLSearchParams(location.search); // read now, as JupyterLite will rewrite it
if (ASKED.has("exercise")) {
  const address = new URL(location);
  address.searchParams.delete("exercise"); // so that a reload does not come back to it
  history.replaceState(history.state, "", address);
}
// A function, so that no name is left behind. The count goes back, so that the first cell is [1].
const WARM_UP = `
def _warm_up():
    import sys
    get_ipython().execution_count -= 1
    path = sys.path[:]
    sys.path[:] = filter(None, path)  # or tflite looks for NumPy on the drive, 168 times
    try:
        import helpers.kit, helpers.conv, tflite
    except Exception:
        pass  # the learner's own import will say what is wrong
    finally:
        sys.path[:] = path
_warm_up()
del _warm_up`;

while (!window.jupyterapp) await new Promise((resume) => setTimeout(resume, 50));
const app = window.jupyterapp;

// Import NumPy and the course in each new kernel, while the learner reads.
function warmEachKernel(session) {
  const warmUp = () =>
    session.session?.kernel
      ?.requestExecute({ code: WARM_UP, silent: true, store_history: false })
      .done.catch(() => {}); // the kernel may be shut down first
  session.kernelChanged.connect(warmUp);
  warmUp();
}

// Progress is kept at once, so the notebook must be too. Save as a check starts, in case it never
// ends; then again with its verdict; and after a choice, which updates an output.
function saveAfterChecks({ context, sessionContext }) {
  let checking = false;
  let timer;
  let saving = Promise.resolve();
  const save = () => !context.isDisposed && context.save().catch(() => {}); // Jupyter shows why
  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => (saving = saving.then(save)), 100);
  }
  sessionContext.iopubMessage.connect((_, { header, content }) => {
    if (header.msg_type === "execute_input") checking = content.code.includes(".check(");
    const startsOrEnds = header.msg_type === "execute_input" || content.execution_state === "idle";
    if ((checking && startsOrEnds) || header.msg_type === "update_display_data") saveSoon();
    if (content.execution_state === "idle") checking = false;
  });
}

const watched = new WeakSet();
function watch() {
  const panel = app.shell.currentWidget;
  if (!panel?.sessionContext || watched.has(panel.sessionContext)) return;
  watched.add(panel.sessionContext);
  warmEachKernel(panel.sessionContext);
  if (panel.context) saveAfterChecks(panel); // a console has no file
}
app.shell.currentChanged.connect(watch);
watch();

// The file list would leave the notebook a strip. JupyterLite opens it at several points of its
// start, so it is closed each time, until the learner touches the page.
const collapse = () => innerWidth < NARROW && !app.shell.leftCollapsed && app.shell.collapseLeft();
app.shell.layoutModified.connect(collapse);
for (const touch of ["pointerdown", "keydown"]) {
  addEventListener(touch, () => app.shell.layoutModified.disconnect(collapse), true);
}
collapse();

function tell(message, actions = []) {
  const options = { autoClose: false, actions };
  return app.commands.execute("apputils:notify", { message, type: "info", options });
}

// Cells above it go on growing as they are drawn and run. Follow it, until the learner takes over.
function keepInView(node) {
  const timer = setInterval(() => node.scrollIntoView({ block: "center" }), 300);
  for (const act of ["pointerdown", "keydown", "wheel"]) {
    addEventListener(act, () => clearInterval(timer), { capture: true, once: true });
  }
}

// The cells above are not run unasked: they may be the learner's own, and there is no stop button.
async function goToExercise(path, name) {
  const panel = await app.commands.execute("docmanager:open", { path });
  await Promise.all([panel.context.ready, panel.revealed]);
  const notebook = panel.content;
  const checks = (cell) =>
    cell.model.type === "code" && cell.model.sharedModel.getSource().includes(`ex.${name}.check(`);
  if (!notebook.widgets.some(checks)) {
    return tell("Your saved notebook has no such exercise. To get the newest, rename it and reload.");
  }
  function select() {
    notebook.activeCellIndex = notebook.widgets.findIndex(checks);
    notebook.activeCell.node.focus({ preventScroll: true }); // so that Shift+Enter runs it
  }
  async function getReady() {
    app.shell.activateById(panel.id);
    select();
    keepInView(notebook.activeCell.node);
    await panel.sessionContext.ready;
    select();
    const running = app.commands.execute("notebook:run-all-above");
    select();
    await running;
  }
  select();
  await notebook.scrollToItem(notebook.activeCellIndex, "center");
  keepInView(notebook.activeCell.node);
  const commandId = "five-prs:get-ready";
  app.commands.addCommand(commandId, { execute: getReady });
  tell("This exercise needs the cells above it.", [{ label: "Run them", commandId }]);
}

await app.restored;
if (ASKED.has("path") && ASKED.has("exercise")) {
  goToExercise(ASKED.get("path"), ASKED.get("exercise"));
} else if (!ASKED.has("path") && ![...app.shell.widgets("main")].some((each) => each.context)) {
  app.commands.execute("docmanager:open", { path: FIRST_NOTEBOOK });
}
