import pytest

from splitweight.errors import InputError
from splitweight.io.output import atomic_path, protect_inputs


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "table.tsv").write_text("old")
    with pytest.raises(OSError, match="full"), atomic_path(path) as scratch:
        scratch.write_text("half")
        raise OSError("disk full")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("table.tsv", "old")]


def test_an_input_is_known_through_a_link(tmp_path):
    (source := tmp_path / "trees.nwk").write_text("")
    (link := tmp_path / "out.tsv").symlink_to(source)
    with pytest.raises(InputError, match="would overwrite"):
        protect_inputs([source], [tmp_path / "new.tsv", link])
