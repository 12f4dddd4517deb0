// What the course adds to JupyterLite's page.
const NARROW = 760;
// A function, so that no name is left behind. The count goes back, so that the first cell is [1].
const WARM_UP = `
def _warm_up():
    import sys
    get_ipython().execution_count -= 1
    path = sys.path[:]
    sys.path[:] = filter(None, path)  # or tflite looks for NumPy on the drive, 168 times
    try:
        import helpers.kit, helpers.conv, tflite
        __import__("helpers.outline").outline.outlines()
    except Exception:
        pass  # the learner's own import will say what is wrong
    finally:
        sys.path[:] = path
_warm_up()
del _warm_up`;

while (!window.jupyterapp) await new Promise((resume) => setTimeout(resume, 50));
const app = window.jupyterapp;

// Import NumPy and the course in each new kernel, while the learner reads.
const watched = new WeakSet();
function watch(session) {
  if (!session || watched.has(session)) return;
  watched.add(session);
  const warmUp = () =>
    session.session?.kernel
      ?.requestExecute({ code: WARM_UP, silent: true, store_history: false })
      .done.catch(() => {}); // the kernel may be shut down first
  session.kernelChanged.connect(warmUp);
  warmUp();
}
app.shell.currentChanged.connect(() => watch(app.shell.currentWidget?.sessionContext));
watch(app.shell.currentWidget?.sessionContext);

// The file list would leave the notebook a strip. JupyterLite opens it at several points of its
// start, so it is closed each time, until the learner touches the page.
const collapse = () => innerWidth < NARROW && !app.shell.leftCollapsed && app.shell.collapseLeft();
app.shell.layoutModified.connect(collapse);
for (const touch of ["pointerdown", "keydown"]) {
  addEventListener(touch, () => app.shell.layoutModified.disconnect(collapse), true);
}
collapse();
