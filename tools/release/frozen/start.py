"""Where both frozen programs begin. Oslona.exe is the tray, and oslona-cli.exe is the command line."""

import ctypes
import multiprocessing
import os
import sys
from pathlib import Path

assert sys.platform == "win32"

# The model's process is this same program, started with special arguments. In that process this call never returns.
multiprocessing.freeze_support()

# PyInstaller points to its libraries in a way that other programs inherit. A browser that Oslona starts might then load
# one, and the folder could not be deleted for an update. This way is the process's own.
libraries = os.add_dll_directory(str(Path(__file__).parent))
ctypes.windll.kernel32.SetDllDirectoryW(None)

if Path(sys.executable).stem.lower().endswith("-cli"):
    from oslona_bridge.cli import main as command_line

    sys.exit(command_line.main())
else:
    from oslona_bridge.tray import main as tray

    sys.exit(tray.main())
