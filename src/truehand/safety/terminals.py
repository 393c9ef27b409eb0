"""Terminals: which windows they are, which keys run a command, and which commands wipe a disk."""

import re

from truehand.keys import Chord
from truehand.nodes import Node
from truehand.platforms.base import Window

_APPS = re.compile(
    r".*terminal.*|u?xterm|u?rxvt.*|konsole|yakuake|kitty|alacritty|wezterm.*|foot(?:client)?|tilix|terminator|st"
    r"|st-256color|guake|tilda|sakura|kgx|ptyxis|ghostty|iterm2?|warp|hyper|tabby|terminology|cool-retro-term"
    r"|cmd|powershell|pwsh|conhost|openconsole|wsl|mintty|putty|consolewindowclass"
)
_DISK = r"/dev/(?:[shv]d[a-z]|xvd[a-z]|nvme\d|mmcblk\d|r?disk|mapper/|md\d)"
_ROOT = r"(?:/|~/?|\$\{?home\}?/?|/(?:home|usr|etc|var|boot|users)/?)\*?"
_WIPES = re.compile(
    rf"\brm\s+(?=(?:[^;&|\n]*\s)?-(?:[a-z]*r|-recursive))(?:[^;&|\n]*\s)?{_ROOT}(?=$|[\s;&|])"
    r"|--no-preserve-root|\b(?:mkfs(?:\.\w+)?|mke2fs|wipefs|blkdiscard)\s+[^\n]*/dev/"
    rf"|\bdd\s[^\n]*\bof={_DISK}|>\s*{_DISK}|\b(?:shred|tee|sgdisk\s+(?:-z|--zap))[^\n]*{_DISK}"
    r"|\bdiskutil\s+(?:erase|zero|secureerase|reformat)|\bformat(?:\.com)?\s+[a-z]:|\b(?:format-volume|clear-disk)\b"
    r"|\b(?:rd|rmdir|del|remove-item)\s[^\n]*\b[a-z]:/?\*?(?=$|\s)"
)
_LONGEST_COMMAND = 4096


def is_terminal(window: Window, focus: Node | None) -> bool:
    names = (window.app.casefold().removesuffix(".exe"), window.app_id.casefold().rsplit(".", 1)[-1])
    return (focus is not None and focus.role == "terminal") or any(map(is_terminal_app, names))


def is_terminal_app(name: str) -> bool:
    return _APPS.fullmatch(name) is not None


def runs_the_line(chord: Chord) -> bool:
    # Shells take Ctrl+M, Ctrl+J and Ctrl+O for Enter.
    return chord.key == "enter" or ("ctrl" in chord.modifiers and chord.key in "mjo")


def wipes_a_disk(commands: str) -> bool:
    unquoted = re.sub(r"\\\n|[\"'\\]", "", commands.casefold())
    return any(_WIPES.search(line[:_LONGEST_COMMAND]) for line in unquoted.splitlines())
