"""Which installed libraries a record names."""

from support import install

from tfguide.cache.libraries import Libraries

REQUIREMENTS = {
    "Always.Needed (>=1)": True,
    'on_this_python; python_version >= "3"': True,
    'nearly_anywhere; sys_platform != "emscripten"': True,
    'on_old_pythons; python_version < "3"': False,
    'on_linux; sys_platform == "linux"': False,
    'off_windows; os_name != "nt"': False,
    'for_an_extra; extra == "plots"': False,
}


def test_those_that_a_library_requires_on_every_platform(tmp_path, monkeypatch):
    names = {line: line.split()[0].strip(";").lower().replace(".", "_") for line in REQUIREMENTS}
    for name in names.values():
        install(tmp_path, name, "1.0")
    install(tmp_path, "direct", "2.0", "".join(f"Requires-Dist: {line}\n" for line in names))
    monkeypatch.syspath_prepend(tmp_path)
    expected = {names[line].replace("_", "-") for line, counts in REQUIREMENTS.items() if counts}
    assert Libraries().get_required_versions(["direct"]).keys() == {"python", "direct", *expected}
