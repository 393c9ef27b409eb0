// A GNOME Shell extension that answers Truehand's requests about windows. `shell.py` describes them.
// `gnome.py` puts the imports before this text, and the entry point after it: both changed in GNOME 45.

const PATH = "/org/truehand/Windows";
const INTERFACE = `<node><interface name="org.truehand.Windows">
  <method name="Ask"><arg type="s" direction="in"/><arg type="s" direction="out"/></method>
</interface></node>`;

const KINDS = {
  [Meta.WindowType.DESKTOP]: "desktop",
  [Meta.WindowType.DOCK]: "panel",
  [Meta.WindowType.DIALOG]: "dialog",
  [Meta.WindowType.MODAL_DIALOG]: "dialog",
  [Meta.WindowType.TOOLTIP]: "tooltip",
  [Meta.WindowType.DND]: "tooltip",
  [Meta.WindowType.DROPDOWN_MENU]: "popup",
  [Meta.WindowType.POPUP_MENU]: "popup",
  [Meta.WindowType.COMBO]: "popup",
  [Meta.WindowType.NOTIFICATION]: "popup",
  [Meta.WindowType.SPLASHSCREEN]: "popup",
  [Meta.WindowType.OVERRIDE_OTHER]: "popup",
};
// GNOME 49 took the argument from maximize and unmaximize.
const BOTH_WAYS = Meta.Window.prototype.get_maximized ? [Meta.MaximizeFlags.BOTH] : [];

function stack() {
  // A closed window keeps its actor while it fades.
  const actors = global.get_window_actors().filter((actor) => !actor.is_destroyed());
  const windows = actors.map((actor) => actor.meta_window).filter((window) => window.get_frame_rect().width);
  const managed = global.display.sort_windows_by_stacking(windows.filter((window) => !window.is_override_redirect()));
  return [...managed, ...windows.filter((window) => window.is_override_redirect())].reverse();
}

function sides({ x, y, width, height }) {
  // An actor that has not been laid out yet measures NaN.
  return [x, y, width, height].map((side) => Math.round(side) || 0);
}

function describe(window) {
  const frame = window.get_frame_rect();
  const parent = window.get_transient_for();
  const type = window.get_window_type();
  return {
    key: String(window.get_id()),
    title: window.get_title() ?? "",
    pid: window.get_pid(),
    app_id: window.get_wm_class() ?? "",
    // The client's rectangle has its shadow, and the frame has the title bar that the shell draws.
    box: sides(window.frame_rect_to_client_rect(frame).intersect(frame)[1]),
    frame: sides(frame),
    kind: KINDS[type] ?? (parent ? "dialog" : "normal"),
    active: window.has_focus() && !Main.modalCount,
    minimized: !window.showing_on_its_workspace() || !window.located_on_workspace(activeWorkspace()),
    maximized: window.is_fullscreen() || (window.maximized_horizontally && window.maximized_vertically),
    modal: type === Meta.WindowType.MODAL_DIALOG,
    parent: parent ? String(parent.get_id()) : null,
  };
}

function activeWorkspace() {
  return global.workspace_manager.get_active_workspace();
}

// What the shell draws itself is no window, but it hides windows and takes the keys.
function shellPart(key, title, kind, actor, active = false) {
  const [[x, y], [width, height]] = [actor.get_transformed_position(), actor.get_transformed_size()];
  const box = sides({ x, y, width, height });
  return { key, title, pid: 0, app_id: "gnome-shell", box, frame: box, kind, active };
}

// The open menu or system dialog. A clear actor as wide as the screen must not count as hiding the windows under it.
function modalActor() {
  const grabbing = global.stage.get_grab_actor();
  const actor = grabbing?.dialogLayout?._dialog ?? grabbing;
  return actor && actor.width < global.stage.width ? actor : Main.panel;
}

function list() {
  const over = [];
  const banner = Main.messageTray._banner;
  if (banner?.mapped) over.push(shellPart("banner", "Notification", "popup", banner));
  if (Main.overview.visible) {
    over.push(shellPart("overview", "Activities", "dialog", global.stage, true));
  } else if (Main.modalCount) {
    over.push(shellPart("modal", "GNOME Shell", "dialog", modalActor(), true));
  }
  if (Main.panel.mapped) over.push(shellPart("panel", "Top bar", "panel", Main.panel));
  return [...over, ...stack().map(describe), shellPart("background", "", "desktop", global.stage)];
}

const CHANGES = {
  focus(window) {
    // It also leaves the overview, and goes to the window's workspace.
    Main.activateWindow(window, global.display.get_current_time_roundtrip());
  },
  minimize(window) {
    window.minimize();
  },
  close(window) {
    window.delete(global.display.get_current_time_roundtrip());
  },
  maximize(window) {
    window.maximize(...BOTH_WAYS);
  },
  restore(window) {
    window.unmake_fullscreen();
    window.unmaximize(...BOTH_WAYS);
  },
  move(window, [x, y, width, height]) {
    window.move_resize_frame(true, x, y, width, height);
  },
};

function isCapsLockOn() {
  const backend = global.stage.context?.get_backend() ?? Clutter.get_default_backend();
  return backend.get_default_seat().get_keymap().get_caps_lock_state();
}

function answer({ action, key, frame }) {
  if (action === "list") return list();
  if (action === "caps-lock") return isCapsLockOn();
  const window = stack().find((each) => String(each.get_id()) === key);
  if (window) CHANGES[action](window, frame);
  return Boolean(window);
}

class TruehandWindows {
  enable() {
    this._object = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
    this._object.export(Gio.DBus.session, PATH);
  }

  disable() {
    this._object.unexport();
    this._object = null;
  }

  Ask(request) {
    try {
      return JSON.stringify({ result: answer(JSON.parse(request)) });
    } catch (error) {
      return JSON.stringify({ error: String(error) });
    }
  }
}
