"""Whether the program brings every DLL that it needs.

Running it cannot tell. Wine, and the computer of anyone who builds software, have libraries that a new Windows lacks,
above all the runtime of Visual C++.
"""

from pathlib import Path

import pefile

_PART_OF_WINDOWS = frozenset(
    """
    advapi32 bcrypt bcryptprimitives comctl32 comdlg32 crypt32 d3d11 dbghelp dxgi gdi32 iphlpapi kernel32 mf
    mfplat mfreadwrite msvcrt ntdll ole32 oleaut32 propsys psapi rpcrt4 setupapi shell32 shlwapi ucrtbase
    user32 userenv version winmm ws2_32
    """.split()  # noqa: SIM905 - as a list it would take a line for each name
)
"""Those of Windows 10's own libraries that a bundled one may ask for. Add one only if Microsoft documents it so."""


def missing_libraries(folder: Path) -> list[str]:
    """Returns each library that a program in the folder is linked to, and that is neither there nor in Windows."""
    binaries = [file for file in folder.rglob("*") if file.suffix.lower() in (".dll", ".exe", ".pyd")]
    present = {file.name.lower() for file in binaries}
    return sorted(
        f"{name} (for {file.name})"
        for file in binaries
        for name in _imports_of(file)
        if not (name in present or name.startswith("api-ms-win-") or name.removesuffix(".dll") in _PART_OF_WINDOWS)
    )


def _imports_of(file: Path) -> list[str]:
    with pefile.PE(file, fast_load=True) as binary:
        binary.parse_data_directories(
            [pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]], import_dllnames_only=True
        )
        return [entry.dll.decode().lower() for entry in getattr(binary, "DIRECTORY_ENTRY_IMPORT", ())]
