"""A Polish Windows, where most goes wrong: the code page is 1250, and the user's folder has letters that UTF-8 spells
with bytes that this code page lacks.
"""

import subprocess

USER = "Łucja Żółć"
_LOCALE = "pl_PL.UTF-8"


def polish_user(folder):
    """Returns the variables from which Wine takes its language, its code page and its user's name."""
    subprocess.run(["localedef", "--inputfile=pl_PL", "--charmap=UTF-8", folder / _LOCALE], check=True)
    return {"USER": USER, "LOCPATH": f"{folder}:/usr/lib/locale", "LC_ALL": _LOCALE}
