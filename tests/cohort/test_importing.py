"""Each platform's download, as a zip and unpacked, gives the right files to the right student."""

from datetime import datetime, timezone

import pytest
from class_kit import lay_out, zipped

from graders.cohort.importing.download import open_download
from graders.cohort.importing.handin import read_handin
from graders.cohort.importing.platforms import read_download
from graders.cohort.importing.students import class_list
from graders.cohort.importing.times import read_time

METADATA = """\
---
submission_1:
  :submitters:
  - :name: Ann Example
    :sid: 012345
    :email: ann@example.edu
  - :name: !binary |-
      Wm/DqyBTYW1wbGU=
    :email: zoe@example.edu
  :created_at: &1 2026-03-01 06:58:05.746365000 Z
  :results: !ruby/hash:Results
    output: |
      ...
      submission_2:
      :created_at: 1999-01-01 00:00:00 Z
  :history:
  - :created_at: 2026-02-28 21:00:00.000000000 Z
...
submission_2:
  :submitters:
  - :name: Cy Standin
    :email: cy@example.edu
  :created_at: 2026-03-02 01:00:00.000000000 -05:00
submission_3:
  :submitters:
  - :name: Cy Standin
    :email: cy@example.edu
  :created_at: 2026-03-02 02:00:00.000000000 Z
"""


@pytest.fixture(params=["zip", "folder"])
def taken(request, tmp_path):
    """Gives the platform, and for each key the student and their files."""

    def take(files):
        source = tmp_path / "export.zip"
        source.write_bytes(zipped(files))
        if request.param == "folder":
            source = lay_out(tmp_path / "export", files)
        with open_download(source, []) as download:
            intake = read_download(download)
            uploads = {
                each.label: read_handin(intake.download, each, ("game.py",)).files
                for each in intake.handins
            }
        students = {each.key: each for each in class_list(intake.handins, None, None)}
        return intake.platform, students, {k: uploads[s.submission] for k, s in students.items()}

    return take


def test_plain_files_and_folders_are_never_put_together(taken):
    platform, _, files = taken(
        {
            "ann.py": "a",
            "bo/src/game.py": "b",
            "cy.zip": zipped({"work/game.py": "c"}),
            "game.c": "d",
            "game.py": "e",
            "README.md": "",
            ".DS_Store": "",
            "__MACOSX/._ann.py": "",
        }
    )
    assert platform == ""
    assert files == {
        "ann": {"ann.py": b"a"},
        "bo": {"src/game.py": b"b"},
        "cy": {"work/game.py": b"c"},
        "game.c": {"game.c": b"d"},
        "game.py": {"game.py": b"e"},
    }


def test_a_zipped_folder_is_unwrapped(tmp_path):
    (tmp_path / "all.zip").write_bytes(zipped({"all/ann.py": "a", "all/bo.py": "b"}))
    with open_download(tmp_path / "all.zip", []) as download:
        assert [each.label for each in read_download(download).handins] == ["ann.py", "bo.py"]


def test_canvas(taken):
    platform, students, files = taken(
        {
            "exampleann_LATE_4021_998877_game-2.py": "a",
            "exampleann_LATE_4021_998878_lab-1.py": "h",
            "o_neilzoë_4022_998879_game-123e4567-e89b-12d3-a456-426614174000.py": "z",
            "samplebo_4023_998880_work.zip": zipped({"game.py": "b"}),
            "samplebo_4023_998881_notes.pdf": "%PDF-",
            "standincy_4024_text.html": "<p>",
            "LATE_anon_aB3xZ_998882_game.py": "n",
            "stray.py": "s",
        }
    )
    assert platform == "Canvas"
    assert files == {
        "exampleann_4021": {"game.py": b"a", "lab-1.py": b"h"},
        "o_neilzoë_4022": {"game.py": b"z"},
        "samplebo_4023": {"game.py": b"b", "notes.pdf": b"%PDF-"},
        "standincy_4024": {"text.html": b"<p>"},
        "anon_aB3xZ": {"game.py": b"n"},
        "stray": {"stray.py": b"s"},
    }
    late = {key for key, student in students.items() if student.marked_late}
    assert late == {"exampleann_4021", "anon_aB3xZ"}
    assert "not known whose" in students["stray"].flags[0]


def test_dated_file_names_are_not_taken_for_canvas(taken):
    platform, _, files = taken({"ann_2026_10_game.py": "a", "bo_2026_10_game.py": "b"})
    assert (platform, len(files)) == ("", 2)


def test_moodle(taken):
    platform, _, files = taken(
        {
            "Ann Example_12_assignsubmission_file/src/game.py": "a",
            "Ann Example_12_assignsubmission_onlinetext/onlinetext.html": "hi",
            "Bo Sample_13_assignsubmission_file_/game.py": "b",
            "Cy Standin_14_assignsubmission_file_my_game.py": "c",
            "Default group_assignsubmission_file/game.py": "d",
        }
    )
    assert platform == "Moodle"
    assert files == {
        "Ann_Example_12": {"src/game.py": b"a"},
        "Bo_Sample_13": {"game.py": b"b"},
        "Cy_Standin_14": {"my_game.py": b"c"},
        "Default_group": {"game.py": b"d"},
    }


def test_blackboard(taken):
    old, new = (f"Lab_4_a_example_attempt_2026-03-0{day}-09-00-00" for day in (1, 2))
    receipt = "Name: Ann Example (a_example)\r\nComments:\r\n\r\nFiles:\r\n"
    pair = f"\tOriginal filename: my game.py\r\n\tFilename: {new}_my20game.py\r\n"
    platform, students, files = taken(
        {
            f"{old}.txt": receipt,
            f"{old}_helper.py": "old",
            f"{new}.txt": receipt + pair,
            f"{new}_my20game.py": "new",
            "Lab_4_bo_attempt_2026-03-01-10-00-00.txt": "Name: Bo Sample (bo)\n",
        }
    )
    assert platform == "Blackboard"
    assert files == {"a_example": {"my game.py": b"new"}, "bo": {}}
    ann = students["a_example"]
    assert (ann.name, ann.time) == ("Ann Example", datetime(2026, 3, 2, 9))
    assert "Only earlier attempts have helper.py" in ann.flags[0]


def test_brightspace(taken):
    platform, students, files = taken(
        {
            "index.html": "",
            "11-7 - Ann Example - Mar 30, 2026 926 PM - a - b.py": "old",
            "11-7 - Ann Example - Mar 30, 2026 1015 PM - a - b.py": "new",
            "12-7 - Sample-Jones, Bo - Mar 3, 2026 111 PM/game.py": "b",
        }
    )
    assert platform == "Brightspace"
    assert files == {
        "Ann_Example_11-7": {"a - b.py": b"new"},
        "Sample-Jones_Bo_12-7": {"game.py": b"b"},
    }
    assert students["Sample-Jones_Bo_12-7"].time == datetime(2026, 3, 3, 13, 11)


def test_brightspace_with_the_day_first(taken):
    _, students, files = taken(
        {
            "11-7 - 2001 Ann Example - 06 March 2026 915 AM/game.py": "new",
            "11-7 - 2001 Ann Example - 05 March 2026 612 PM/game.py": "old",
            "12-7 - 2002 Bo Sample - 3 Mar, 2026 926 AM - game.py": "b",
        }
    )
    assert [each["game.py"] for each in files.values()] == [b"new", b"b"]
    assert students["Bo_Sample_12-7"].time == datetime(2026, 3, 3, 9, 26)


def test_gradescope(taken):
    work = {f"submission_{n}/game.py": str(n) for n in (1, 2, 3, 4)}
    export = {**work, "submission_metadata.yml": METADATA}
    platform, students, files = taken({f"assignment_9_export/{k}": v for k, v in export.items()})
    assert platform == "Gradescope"
    assert {key: each["game.py"] for key, each in files.items()} == {
        "ann@example.edu": b"1",
        "zoe@example.edu": b"1",
        "cy@example.edu": b"2",
        "submission_4": b"4",
    }
    ann = students["ann@example.edu"]
    assert ann.who.id == "012345"
    assert ann.time == datetime(2026, 3, 1, 6, 58, 5, tzinfo=timezone.utc)
    assert students["zoe@example.edu"].name == "Zoë Sample"
    assert "does not say whose" in students["submission_4"].flags[0]


def test_keys_are_distinct_file_names_on_every_system(tmp_path):
    names = ["Ann.py", "ann.c", "a b.py", "a?b.py", "con.py", "<>.py", "x" * 300 + ".py"]
    (tmp_path / "all.zip").write_bytes(zipped(dict.fromkeys(names, "")))
    with open_download(tmp_path / "all.zip", []) as download:
        keys = [
            each.key.lower() for each in class_list(read_download(download).handins, None, None)
        ]
    assert len(set(keys)) == len(names)
    assert "con" not in keys
    assert all(len(key) < 80 and key.replace("_", "").isalnum() for key in keys)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Monday, 2 March 2026, 9:15 PM", datetime(2026, 3, 2, 21, 15)),
        ("Mar 2, 2026 1205 AM", datetime(2026, 3, 2, 0, 5)),
        ("02/03/2026 21:15", None),
        ("-", None),
    ],
)
def test_times(text, time):
    assert read_time(text) == time
