import itertools
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand.geometry import Box
from truehand.keys import parse_chord
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.safety import terminals
from truehand.safety.intent import Intent
from truehand.safety.tiers import classify

BOX = Box(0, 0, 100, 30)
WINDOW = Window(id=1, title="Chat", app="chat", pid=5, box=BOX, frame=BOX)
SPELLINGS = {
    "ctrl": ["ctrl", "control", "Control_L", "rctrl", "left ctrl", "mod", "⌃"],
    "alt": ["alt", "option", "Alt_R", "opt", "⌥"],
    "super": ["super", "win", "windows", "meta", "cmd", "Super_L"],
    "delete": ["delete", "del", "KP_Delete", "entf"],
    "backspace": ["backspace", "back space", "bksp"],
    "sysrq": ["sysrq", "Sys_Req"],
    "printscreen": ["print", "prtsc", "print screen"],
    "power": ["power", "XF86PowerOff"],
    "l": ["l", "KeyL"],
}
BLOCKED = [
    ("ctrl", "alt", "delete"),
    ("ctrl", "alt", "backspace"),
    *(("ctrl", "alt", f"f{number}") for number in range(1, 13)),
    ("super", "l"),
    ("sysrq",),
    ("alt", "printscreen"),
    ("power",),
]


def node(role, name, box=BOX, states=()):
    return Node(role=role, name=name, box=box, source="accessibility", states=frozenset(states), window=1)


def tier(system="linux", **intent):
    return classify(Intent(windows=(WINDOW,), **intent), system, ()).tier


@given(st.data())
def test_no_order_case_or_alias_of_a_blocked_chord_passes(data):
    keys = [*data.draw(st.sampled_from(BLOCKED)), *data.draw(st.sets(st.sampled_from(["shift", "ctrl", "alt"])))]
    words = [data.draw(st.sampled_from(SPELLINGS.get(key, [key]))) for key in data.draw(st.permutations(keys))]
    text = data.draw(st.sampled_from(["+", " + ", "-", " ", "+ "])).join(words)
    text = "".join(data.draw(st.sampled_from([letter.lower(), letter.upper()])) for letter in text)
    assert tier(verb="key", chord=parse_chord(text)) == "blocked"


def test_lock_chords_differ_by_system():
    assert tier("macos", verb="key", chord=parse_chord("cmd+l")) == "auto"
    assert tier("macos", verb="key", chord=parse_chord("ctrl+cmd+q")) == "blocked"
    assert tier("macos", verb="key", chord=parse_chord("shift+cmd+q")) == "blocked"


@pytest.mark.parametrize(("key", "expected"), [("alt+f4", "confirm"), ("shift+del", "confirm"), ("delete", "auto")])
def test_chords_that_close_or_delete(key, expected):
    assert tier(verb="key", chord=parse_chord(key)) == expected


RISKY = (
    "Send|Send now|Delete account…|Don’t Save|Close without saving|Buy now|Place your order|Pay $12.50|Move to Trash"
    "|Transfer funds|🗑 Remove|Löschen|Konto löschen|Jetzt kaufen|Senden|Nicht speichern|Enviar|Eliminar cuenta"
    "|Pagar ahora|Supprimer|Envoyer le message|Passer la commande"
    "|删除|发送(S)|立即购买|削除する|送信|今すぐ購入|保存しない"
    # A harmless word clears only itself.
    "|Cancel plan and delete account|Cancel, delete it|Cancel & remove|Undo and discard|Don't send, delete|删除记录"
    "|履歴を削除|删除历史|購入履歴を削除|已读并删除|取消并删除|送信者を削除|Delete purchase history|What? Delete it"
    "|View post and delete|Remove filters and delete|I understand the consequences, delete this repository and its wiki"
)
HARMLESS = (
    "Save|Cancel|Sent|Sender|Deleted Items|Payment methods|Purchase history|Send to Back|Remove formatting|Don't send"
    "|Undo Delete|Postal code|PayPal help|Gesendet|Zahlungsarten|Enviados|Éléments supprimés|已发送|購入履歴|送信済み"
    "|delete.txt|Cancel delete|Undo Move to Trash|How to buy and pay|购买记录|取消删除|削除しない|削除済み|支払い方法"
)


@pytest.mark.parametrize("role", ["button", "menuitem"])
def test_commands_by_their_words(role):
    assert [name for name in RISKY.split("|") if tier(verb="click", controls=(node(role, name),)) != "confirm"] == []
    assert [name for name in HARMLESS.split("|") if tier(verb="click", controls=(node(role, name),)) != "auto"] == []


def test_only_short_texts_and_links_count_as_commands():
    cases = {
        ("link", "Delete"): "confirm",
        ("link", "Cancel plan and delete account"): "confirm",
        ("link", "Permanently delete my account"): "confirm",
        ("text", "Buy now"): "confirm",
        ("link", "How to delete your account"): "auto",
        ("text", "We will never send you anything that you did not ask for"): "auto",
        ("checkbox", "Delete after reading"): "auto",
        ("textbox", "Send to"): "auto",
    }
    assert {case: tier(verb="click", controls=(node(*case),)) for case in cases} == cases


def test_enter_in_a_field_counts_as_the_send_button_after_it():
    send = node("button", "Send", Box(110, 0, 50, 30))
    for field, chord, expected in (
        (node("textbox", "Message"), "enter", "confirm"),
        (node("searchbox", "Search"), "enter", "auto"),
        (node("textbox", "Body", states=["multiline"]), "enter", "auto"),
        (node("textbox", "Body", states=["multiline"]), "ctrl+enter", "confirm"),
    ):
        assert tier(verb="key", chord=parse_chord(chord), controls=(field,), around=(field, send)) == expected


def test_a_bare_letter_answers_a_dialog_unless_a_field_takes_it():
    question = node("text", "notes.txt already exists. Replace it?")
    no, yes, field = node("button", "No"), node("button", "Yes"), node("textbox", "Name")
    dialog = replace(WINDOW, kind="dialog")

    def in_dialog(focus, **keys):
        intent = Intent(windows=(dialog,), controls=focus, around=(question, field, no, yes), **keys)
        return classify(intent, "linux", ()).tier

    for focus in ((no,), ()):
        assert in_dialog(focus, verb="type", text="Friday") == "confirm"
        assert in_dialog(focus, verb="key", chord=parse_chord("Y")) == "confirm"
        assert in_dialog(focus, verb="key", chord=parse_chord("n")) == "auto"
    assert in_dialog((), verb="type", text="book\n") == "confirm"
    assert in_dialog((field,), verb="type", text="Friday") == "preview"


def test_every_letter_of_a_text_counts_in_an_open_menu():
    items = tuple(replace(node("menuitem", name), window=2) for name in ("Open", "删除(D)"))
    assert [tier(verb="type", text=text, around=items) for text in ("o", "xd")] == ["preview", "confirm"]


def test_a_shortcut_counts_whether_pressed_or_typed():
    shortcuts = ((parse_chord("f8"), "Delete"), (parse_chord("#"), "Move to Trash"), (parse_chord("ctrl+d"), "Discard"))
    assert tier(verb="key", chord=parse_chord("f8"), shortcuts=shortcuts) == "confirm"
    assert [tier(verb="type", text=text, shortcuts=shortcuts) for text in ("a#", "f8d")] == ["confirm", "preview"]


def test_enter_counts_as_the_highlighted_entry_of_a_list():
    field = node("combobox", "Command", states=["editable"])
    for name, expected in (("Delete project", "confirm"), ("Open project", "auto")):
        around = (field, node("option", name, states=["selected"]), node("option", "Remove member"))
        assert tier(verb="key", chord=parse_chord("enter"), controls=(field,), around=around) == expected


def test_keys_in_a_closed_drop_down_count_as_the_options_that_they_choose():
    box = {
        "controls": (replace(node("combobox", "Action"), value="Archive"),),
        "choices": ("Keep", "Archive", "Delete"),
    }
    keys = {"down": "confirm", "end": "confirm", "d": "confirm", "up": "auto", "k": "auto", "alt+down": "auto"}
    assert {key: tier(verb="key", chord=parse_chord(key), **box) for key in keys} == keys
    assert [tier(verb="type", text=text, **box) for text in ("Del", "Keep")] == ["confirm", "preview"]


def test_disk_wiping_commands():
    flags = map(" ".join, itertools.permutations(["-r", "-f", "-v"]))
    wiping = [f"rm {flag} /" for flag in flags] + [
        "sudo rm -rf /*", "rm -fR ~", 'rm -rf "$HOME"', "cd; rm --recursive /home", "mkfs.ext4 /dev/sda1",
        "dd if=/dev/zero of=/dev/nvme0n1 bs=1M", "cat x > /dev/sda", "diskutil eraseDisk APFS x disk2", "format C: /q",
        "rd /s /q C:\\", "r'm' -rf /",
    ]  # fmt: skip
    harmless = [
        "rm -rf ./build",
        "rm -rf /tmp/x",
        "rm /",
        "man mkfs",
        "dd if=a of=b",
        "echo x > /dev/null",
        "git format-patch",
    ]
    assert [command for command in wiping if not terminals.wipes_a_disk(command)] == []
    assert [command for command in harmless if terminals.wipes_a_disk(command)] == []


def test_ok_under_a_drawn_question_counts_as_its_answer():
    def tier(question, y):
        text = Node(role="text", name=question, box=Box(437, y, 109, 11), source="ocr")
        button = Node(role="button", name="OK", box=Box(763, 570, 81, 40), source="ocr")
        return classify(Intent(verb="click", windows=(), controls=(button,), around=(text, button)), "linux", ()).tier

    assert tier("Delete all mail?", 539) == "confirm"
    assert "confirm" not in (tier("Show all mail?", 539), tier("Delete all mail?", 20))
