"""What PyInstaller puts into the download. It runs in Windows' Python, and PyInstaller supplies the unknown names.

Its argument is a file in which to list what was taken from site-packages.
"""

import json
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata
from PyInstaller.utils.win32 import versioninfo

from oslona_bridge.tray.desktop import shield

(listing,) = sys.argv[1:]
VERSION = version("oslona")
ICON_SIZES = (16, 24, 32, 48, 64, 256)

UNWANTED_FILES = (
    # Windows 10 has its own C runtime, and ignores a program's.
    "ucrtbase.dll",
    "api-ms-win-*",
    # It stands in for a part of Windows under Wine.
    "bcryptprimitives.dll",
    # OpenCV loads it only for video.
    "opencv_videoio_ffmpeg*",
    # They say where and when the wheel was built.
    "direct_url.json",
    "uv_cache.json",
)


def wanted(entries):
    return [entry for entry in entries if not any(Path(entry[0]).match(it) for it in UNWANTED_FILES)]


def details(description):
    """Returns what Explorer and Task Manager show about a program."""
    numbers = (*(int(part) for part in VERSION.split(".")[:3] if part.isdecimal()), 0, 0, 0)[:4]
    fields = {"FileDescription": description, "ProductName": "Oslona", "FileVersion": VERSION, "ProductVersion": VERSION}
    # The table's name is a language and a code page: American English, in Unicode.
    table = versioninfo.StringTable("040904B0", [versioninfo.StringStruct(*field) for field in fields.items()])
    translation = versioninfo.VarStruct("Translation", [0x0409, 0x04B0])
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [versioninfo.StringFileInfo([table]), versioninfo.VarFileInfo([translation])],
    )


icon = str(Path(workpath, "oslona.ico"))
shield(max(ICON_SIZES)).save(icon, sizes=[(side, side) for side in ICON_SIZES])

found = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    datas=[*collect_data_files("oslona_bridge"), *copy_metadata("oslona")],
    excludes=["tkinter", "setuptools", "pkg_resources", "_distutils_hack", "onnx.reference"],
    # Its licence asks that a user be able to replace it, so it stays in files of its own.
    module_collection_mode={"pystray": "py"},
)
binaries, datas = wanted(found.binaries), wanted(found.datas)
archive = PYZ(found.pure)


def program(name, description, console):
    # UPX is off, because virus scanners distrust what it has packed.
    options = {"exclude_binaries": True, "upx": False, "icon": icon, "version": details(description)}
    return EXE(archive, found.scripts, name=name, console=console, **options)


COLLECT(
    program("Oslona", "Oslona", console=False),
    program("oslona-cli", "Oslona's command line", console=True),
    binaries,
    datas,
    upx=False,
    name="Oslona",
)

libraries = Path(sysconfig.get_path("purelib"))
sources = [Path(source) for _, source, _ in (*found.scripts, *found.pure, *binaries, *datas)]
bundled = [source.relative_to(libraries).as_posix() for source in sources if source.is_relative_to(libraries)]
Path(listing).write_text(json.dumps(bundled))
