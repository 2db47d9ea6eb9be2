import pytest

from longgame import LonggameError
from longgame.core.files import Format, atomic_path, write_text
from longgame.core.folders import claim_folder

THING = Format("thing", 2)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "result.txt"
    write_text(path, "old")

    def write_half():
        with atomic_path(path) as temporary:
            temporary.write_text("ne")
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        write_half()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("result.txt", "old")]


def test_a_format_reads_its_own_and_older_versions(tmp_path):
    Format("thing", 1).write(tmp_path / "a.json", {"name": "해적"})
    assert THING.read(tmp_path / "a.json", dict[str, str]) == {"name": "해적"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": "thing", "version": 3}', "version 3 is newer"),
        ('{"format": "other", "version": 1}', "not a thing"),
        ("[]", "not a thing"),
        ('{"format": "thing", "version": 2, "name": 7}', "damaged .name: "),
        ('{"format": "th', "damaged"),
    ],
)
def test_a_format_refuses_other_files(tmp_path, text, cause):
    write_text(tmp_path / "a.json", text)
    with pytest.raises(LonggameError, match=cause):
        THING.read(tmp_path / "a.json", dict[str, str])


def claim(folder, kind):
    with claim_folder(folder, kind):
        return sorted(file.name for file in folder.iterdir() if "lock" not in file.name)


def test_a_folder_of_the_users_is_not_claimed(tmp_path):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(LonggameError, match="did not make"):
        claim(tmp_path, "run")
    with pytest.raises(LonggameError, match="is a file"):
        claim(tmp_path / "thesis.txt", "run")
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_folder_is_claimed_again_only_for_the_same_kind(tmp_path):
    (tmp_path / ".DS_Store").touch()
    claim(tmp_path, "run")
    (tmp_path / ".weights.1234.partial").touch()
    assert claim(tmp_path, "run") == [".DS_Store", ".longgame-run"]
    with pytest.raises(LonggameError, match="did not make"):
        claim(tmp_path, "dataset")


def test_a_folder_has_one_writer_at_a_time(tmp_path):
    with claim_folder(tmp_path, "run"), pytest.raises(LonggameError, match="another longgame"):
        claim(tmp_path, "run")
