// Runs inside KWin 5.27 or 6, and answers Truehand's requests about windows. `shell.py` describes them.
// A script cannot be called over D-Bus, only call out. So it asks for each request, and brings the last answer along.
// It ends when Truehand no longer replies. `TRUEHAND`, the bus name to ask, is put before this text.

const KWIN_6 = workspace.stackingOrder !== undefined;

function stack() {
  const bottomFirst = KWIN_6
    ? Array.from(workspace.stackingOrder)
    : Array.from(workspace.clientList()).sort((one, other) => one.stackingOrder - other.stackingOrder);
  return bottomFirst.filter((window) => !window.deleted && !window.outline).reverse();
}

function sides(rectangle) {
  return [rectangle.x, rectangle.y, rectangle.width, rectangle.height].map(Math.round);
}

function kind(window) {
  if (window.desktopWindow) return "desktop";
  if (window.dock) return "panel";
  if (window.tooltip || window.dndIcon || window.onScreenDisplay) return "tooltip";
  if (window.popupWindow || window.notification || window.criticalNotification || window.splash) return "popup";
  return window.dialog || window.transientFor ? "dialog" : "normal";
}

function shows(window) {
  const onDesktop = KWIN_6
    ? Array.from(window.desktops).some((desktop) => desktop.id === workspace.currentDesktop.id)
    : window.desktop === workspace.currentDesktop;
  const activities = Array.from(window.activities);
  const inActivity = !activities.length || activities.includes(workspace.currentActivity);
  return (window.onAllDesktops || onDesktop) && inActivity && !window.minimized && !window.hidden;
}

function isMaximized(window) {
  const area = workspace.clientArea(KWin.MaximizeArea, window);
  return window.fullScreen || String(sides(area)) === String(sides(window.frameGeometry));
}

function content(window) {
  // Older versions tell only the buffer, which has the app's own shadow but not the title bar that KWin draws.
  const [frame, buffer] = [window.frameGeometry, window.clientGeometry || window.bufferGeometry];
  const [x, y] = [Math.max(frame.x, buffer.x), Math.max(frame.y, buffer.y)];
  const right = Math.min(frame.x + frame.width, buffer.x + buffer.width);
  const bottom = Math.min(frame.y + frame.height, buffer.y + buffer.height);
  return { x, y, width: Math.max(right - x, 0), height: Math.max(bottom - y, 0) };
}

function describe(window) {
  return {
    key: String(window.internalId),
    // KWin numbers windows of the same title: "Notes <2>". Only later versions tell the app's own.
    title: window.captionNormal ?? window.caption.replace(/ <\d+>\u200e?$/, ""),
    pid: window.pid,
    app_id: String(window.resourceClass),
    box: sides(content(window)),
    frame: sides(window.frameGeometry),
    kind: kind(window),
    active: window.active,
    minimized: !shows(window),
    maximized: isMaximized(window),
    modal: window.modal,
    parent: window.transientFor ? String(window.transientFor.internalId) : null,
  };
}

const CHANGES = {
  focus(window) {
    window.minimized = false;
    workspace[KWIN_6 ? "activeWindow" : "activeClient"] = window;
  },
  minimize(window) {
    window.minimized = true;
  },
  close(window) {
    window.closeWindow();
  },
  maximize(window) {
    window.setMaximize(true, true);
  },
  restore(window) {
    window.fullScreen = false;
    window.setMaximize(false, false);
  },
  move(window, [x, y, width, height]) {
    window.frameGeometry = { x, y, width, height };
  },
};

function answer({ action, key, frame }) {
  if (action === "version") return KWIN_6 ? 6 : 5;
  if (action === "list") return stack().map(describe);
  const window = stack().find((each) => String(each.internalId) === key);
  if (window) CHANGES[action](window, frame);
  return Boolean(window);
}

function askForRequest(lastAnswer) {
  callDBus(TRUEHAND, "/", "org.truehand.Windows", "Next", JSON.stringify(lastAnswer), (request) => {
    try {
      askForRequest({ result: answer(JSON.parse(request)) });
    } catch (error) {
      askForRequest({ error: String(error) });
    }
  });
}

askForRequest({});
