"""Looks at the desktop from inside Wine, and prints what it found as JSON."""

import json
import os
import sys
import time
import winreg
from contextlib import suppress

# conda's ctypes needs a library from here.
os.add_dll_directory(os.path.join(sys.prefix, "Library", "bin"))  # noqa: PTH118

import ctypes  # noqa: E402

WM_CLOSE = 0x10
MESSAGE_BOX_CLASS = "#32770"
user32 = ctypes.windll.user32


def close_message():
    deadline, text = time.monotonic() + 90, ctypes.create_unicode_buffer(4000)
    while not ((box := user32.FindWindowW(MESSAGE_BOX_CLASS, "Oslona")) and user32.IsWindowVisible(box)):
        assert time.monotonic() < deadline, "no message was shown"
        time.sleep(0.05)
    label, texts = None, []
    while label := user32.FindWindowExW(box, label, "Static", None):
        user32.GetWindowTextW(label, text, len(text))
        texts.append(text.value)
    user32.SendMessageW(box, WM_CLOSE, 0, 0)
    return "".join(texts)


def autostart():
    path = r"Software\Microsoft\Windows\CurrentVersion\Run"
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
        return winreg.QueryValueEx(key, "Oslona")[0]
    return None


print(json.dumps(globals()[sys.argv[1].replace("-", "_")](*sys.argv[2:])))
