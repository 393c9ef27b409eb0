import plistlib

import pytest

from truehand.platforms.macos.apps import MacApps, launch_command

CHROME_APP, EDIT_APP = "/Applications/Google Chrome.app", "/System/Applications/TextEdit.app"
CHROME, EDIT = f"{CHROME_APP}/Contents/MacOS/Google Chrome", f"{EDIT_APP}/Contents/MacOS/TextEdit"
TREE = "--force-renderer-accessibility"


def test_a_bundle_resolves_to_its_executable_and_a_broken_one_is_left_out(tmp_path):
    good = plistlib.dumps({"CFBundleExecutable": "Edit", "CFBundleIdentifier": "com.apple.TextEdit"})
    for name, info in {"Tools/TextEdit": good, "Broken": b"<?xml", "Bare": plistlib.dumps([])}.items():
        contents = tmp_path / f"Applications/{name}.app/Contents"
        contents.mkdir(parents=True)
        (contents / "Info.plist").write_bytes(info)
    apps = MacApps({"HOME": str(tmp_path)})
    assert [app.name for app in apps.installed()] == ["TextEdit"]
    assert apps.find("editor").command == (f"{tmp_path}/Applications/Tools/TextEdit.app/Contents/MacOS/Edit",)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ([EDIT, "a b.txt"], ["/usr/bin/open", "-a", EDIT_APP, "a b.txt"]),
        ([EDIT, "-x"], ["/usr/bin/open", "-n", "-a", EDIT_APP, "--args", "-x"]),
        ([CHROME], ["/usr/bin/open", "-a", CHROME_APP, "--args", TREE]),
        ([CHROME, "--user-data-dir=x"], [CHROME, TREE, "--user-data-dir=x"]),
        ([CHROME, TREE], [CHROME, TREE]),
        (["python3", "-m", "x"], ["python3", "-m", "x"]),
    ],
)
def test_how_each_kind_of_program_is_started(command, expected):
    assert launch_command(command) == expected
