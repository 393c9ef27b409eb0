"""The Wayland interfaces that Truehand speaks: their messages, in opcode order, as far as the last one used.

A message is `name:signature`. In a signature `i` is an integer, `u` an unsigned one or an object's id, `f` a
fixed-point number, `s` a string, `a` an array and `h` a file descriptor.
"""

from typing import NamedTuple


class Message(NamedTuple):
    name: str
    signature: str


class Interface(NamedTuple):
    requests: tuple[Message, ...]
    events: tuple[Message, ...]


def _interface(requests: str = "", events: str = "") -> Interface:
    def messages(text: str) -> tuple[Message, ...]:
        return tuple(Message(*word.partition(":")[::2]) for word in text.split())

    return Interface(messages(requests), messages(events))


INTERFACES = {
    "wl_display": _interface("sync:u get_registry:u", "error:uus delete_id:u"),
    "wl_registry": _interface("bind:usuu", "global:usu global_remove:u"),
    "wl_callback": _interface(events="done:u"),
    "wl_shm": _interface("create_pool:uhi"),
    "wl_shm_pool": _interface("create_buffer:uiiiiu destroy"),
    "wl_buffer": _interface("destroy"),
    "wl_seat": _interface("get_pointer:u get_keyboard:u", "capabilities:u"),
    "wl_keyboard": _interface("release", "keymap:uhu"),
    "wl_output": _interface(events="geometry:iiiiissi mode:uiii done scale:i"),
    "zxdg_output_manager_v1": _interface("destroy get_xdg_output:uu"),
    "zxdg_output_v1": _interface("destroy", "logical_position:ii logical_size:ii done name:s"),
    "zwlr_screencopy_manager_v1": _interface("capture_output:uiu"),
    "zwlr_screencopy_frame_v1": _interface("copy:u destroy", "buffer:uuuu flags:u ready:uuu failed"),
    "zwlr_virtual_pointer_manager_v1": _interface("create_virtual_pointer:uu"),
    "zwlr_virtual_pointer_v1": _interface(
        "motion:uff motion_absolute:uuuuu button:uuu axis:uuf frame axis_source:u axis_stop:uu axis_discrete:uufi"
    ),
    "zwp_virtual_keyboard_manager_v1": _interface("create_virtual_keyboard:uu"),
    "zwp_virtual_keyboard_v1": _interface("keymap:uhu key:uuu modifiers:uuuu"),
    "zwlr_foreign_toplevel_manager_v1": _interface(events="toplevel:u"),
    "zwlr_foreign_toplevel_handle_v1": _interface(
        "set_maximized unset_maximized set_minimized unset_minimized activate:u close set_rectangle:uiiii destroy",
        "title:s app_id:s output_enter:u output_leave:u state:a done closed parent:u",
    ),
    # The ext_ and zwlr_ forms of data control have the same messages.
    "data_control_manager": _interface("create_data_source:u get_data_device:uu"),
    "data_control_device": _interface("set_selection:u destroy", "data_offer:u selection:u finished primary:u"),
    "data_control_source": _interface("offer:s destroy", "send:sh cancelled"),
    "data_control_offer": _interface("receive:sh destroy", "offer:s"),
}
INTERFACES["ext_data_control_manager_v1"] = INTERFACES["data_control_manager"]
INTERFACES["zwlr_data_control_manager_v1"] = INTERFACES["data_control_manager"]
