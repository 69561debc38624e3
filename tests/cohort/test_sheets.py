"""Rosters and gradebooks: read as spreadsheets save them, and never matched on a guess."""

import pytest
from class_kit import SPEC
from conftest import write

from graders.checks import load_spec
from graders.cohort.gradebook import GradebookRow, fill, grade_column
from graders.cohort.importing.handin import Handin, Identity, Platform
from graders.cohort.importing.roster import read_roster
from graders.cohort.importing.students import Student, class_list
from graders.errors import UsageError

ROSTER = "name,id,email\nZoë Example,007,zoe@example.edu\nBo Sample,4021,bo@example.edu\n"
EXPORT = (
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Greeting (2),Current Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,5.00,10.00,(read only)\r\n"
    '"Example, Ann",4021,007,ann,"A ""1""",4.50,,90.00\r\n'
    '"Sample, Bo",4022,008,bo,A,  3 ,"7.00",60.00\r\n'
    '"Standin, Cy",4023,009,cy,A,,EX,\r\n'
    '"Dummy, Di",4024,010,di,A,,6,'
)
WORKSHEET = (
    "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission),"
    "Last modified (grade),Feedback comments\n"
    'Participant 12,Ann Example,Reds,,100.00,"Monday, 2 March 2026, 9:15 PM",-,"one\ntwo"\n'
    "Participant 13,Bo Sample,Reds,,100.00,-,-,\n"
    "Participant 14,Cy Standin,Blues,,100.00,-,-,\n"
)


@pytest.fixture
def roster(tmp_path):
    def read(content):
        path = tmp_path / "roster.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path)

    return read


@pytest.fixture
def filled(roster, tmp_path):
    def fill_in(text, scores, column="", title="Greeting"):
        path = write(tmp_path / "greeting/spec.yaml", SPEC.replace("Greeting", title))
        book, spec = roster(text), load_spec(path)
        students = [GradebookRow(Student(who.name, who), score) for who, score in scores.items()]
        return fill(book, grade_column(book, spec, column), 100, students)

    return fill_in


def canvas(name, number):
    return Identity(name, number=number, platform=Platform.CANVAS)


def moodle(name, number):
    return Identity(name, number=number, platform=Platform.MOODLE)


def listed(roster, *identities):
    handins = [Handin(f"work{n}", (who,), {}) for n, who in enumerate(identities)]
    return class_list(handins, roster, None)


@pytest.mark.parametrize(
    "saved",
    [
        ROSTER.encode("utf-8-sig"),
        ROSTER.encode("cp1252"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + ROSTER.replace(",", ";").replace("\n", "\r\n"),
        "Name,CS 101\n,,\n\n" + ROSTER.replace("\n", "\n,,\n"),
        ROSTER.replace("name,id,email", " NAME , Student ID,E-Mail").replace("\n", "\r"),
        ROSTER.replace("007", '="007"') + ROSTER.replace("007", "'007"),
        "Email,Last Name,First Name,SID\nzoe@example.edu,Example,Zoë,007\n"
        "bo@example.edu,Sample,Bo,4021",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(roster, saved):
    assert [person.who for person in roster(saved).people] == [
        Identity("Zoë Example", "007", "zoe@example.edu"),
        Identity("Bo Sample", "4021", "bo@example.edu"),
    ]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "no header"),
        ("Ann Example,007\n", "no header"),
        ("name,id\n", "lists no students"),
        ("name,id\nExample, Ann,007\n", ":2: This row has more cells"),
        ('name,id\n"Ann,007\nBo,008\n', ":2: A quotation mark"),
        (b"PK\x03\x04xl/workbook.xml", "save it as CSV"),
    ],
)
def test_a_faulty_roster_is_refused(roster, saved, message):
    with pytest.raises(UsageError, match=message):
        roster(saved)


@pytest.mark.parametrize(
    "who",
    [
        Identity("zoe_example"),
        Identity("Example, Zoë"),
        Identity("007"),
        Identity("zoe"),
        Identity("Z. E.", email="ZOE@example.edu"),
        # Canvas's number is Bo's id at the institution, by chance.
        canvas("examplezoe", "4021"),
    ],
)
def test_a_student_is_found_and_the_others_are_missing(roster, who):
    bo, zoe = listed(roster(ROSTER), who)
    assert (zoe.submission, zoe.signature, zoe.flags) == ("work0", "Zoë Example", ())
    assert (bo.name, bo.submission) == ("Bo Sample", "")


@pytest.mark.parametrize(
    ("text", "who", "doubt"),
    [
        ("name,id\nWei Li,1\nLi Wei,2\n", canvas("liwei", "9"), "Wei Li (line 2) or Li Wei"),
        ("name\nAnn Example\nAnn Example\n", Identity("Ann Example"), "could be"),
        (ROSTER, Identity("Bo Sample", "007"), "could be"),
        (ROSTER, Identity("Bo Sample", email="other@example.edu"), "not other@example.edu"),
        (ROSTER, Identity("Bo Sampel"), "Nobody"),
        (EXPORT, canvas("exampleann", "5000"), "Nobody"),
        (EXPORT, canvas("exampleann", "4022"), "is Sample, Bo, not exampleann"),
        (WORKSHEET, moodle("Greens", "14"), "is Cy Standin, not Greens"),
    ],
)
def test_a_doubt_is_told_and_matches_nobody(roster, text, who, doubt):
    (student,) = (each for each in listed(roster(text), who) if each.submission)
    assert (student.who, student.signature) == (who, "")
    assert doubt in student.flags[0]


def test_two_submissions_for_one_person_are_both_kept_and_flagged(roster):
    first, second, _ = listed(roster(ROSTER), Identity("bo"), Identity("Bo Sample"))
    assert first.key != second.key
    assert first.flags == second.flags == ("Bo Sample has more than one submission.",)


def test_a_user_name_is_never_looked_for_in_the_header(roster):
    assert listed(roster("student\naexample\n"), Identity("aexample"))[0].signature == ""


def test_a_moodle_group_goes_by_its_name_and_not_its_number(roster):
    ann, bo, cy = listed(roster(WORKSHEET), moodle("Reds", "14"))
    assert (ann.submission, bo.submission, cy.submission) == ("work0", "work0", "")
    assert ann.signature == "Ann Example, Bo Sample"
    assert ann.time.hour == 21


def test_a_canvas_export_changes_only_in_the_graded_cells(filled):
    scores = {
        canvas("exampleann", "4021"): 103.33,
        canvas("samplebo", "4022"): 90,
        canvas("standincy", "4023"): 50,
        canvas("dummydi", "4024"): None,
        canvas("nobody", "4025"): 100,
    }
    result = filled(EXPORT, scores)
    assert result.data == EXPORT.replace("4.50,,", "4.50,10.33,").replace("7.00", "9").encode()
    assert "scaled from 100 points to its 10" in result.summary
    for told in ("Excused", "replaced: samplebo", "Not filled in. Nobody"):
        assert told in " ".join(result.warnings)


def test_a_number_that_a_spreadsheet_gave_a_point_is_the_same_number(filled):
    assert (
        b"4.50,9,"
        in filled(EXPORT.replace("4021", "4021.0"), {canvas("exampleann", "4021"): 90}).data
    )


def test_a_row_that_two_submissions_fit_is_left_alone(filled):
    result = filled(EXPORT, {Identity("ann"): 100, Identity("Ann Example"): 0})
    assert result.data == EXPORT.encode()
    assert "several submissions" in result.warnings[0]


def test_a_moodle_worksheet_gets_no_grade_that_moodle_would_skip(filled):
    result = filled(WORKSHEET, {moodle("Ann Example", "12"): 103, moodle("Cy Standin", "14"): 0})
    expected = WORKSHEET.replace("Reds,,", "Reds,100,", 1).replace("Blues,,", "Blues,0,")
    assert result.data == expected.encode()
    assert ["Cut to" in result.warnings[0], "zero" in result.warnings[1]] == [True, True]


def test_a_translated_worksheet_keeps_its_separator_encoding_and_decimal_comma(filled):
    sheet = (
        "ID;Vollständiger Name;Bewertung;Bestwertung;Geändert (Abgabe);Geändert (Bewertung)\n"
        "Teilnehmer/in12;Zoë Example;;10,00;-;-\n"
    )
    result = filled(sheet.encode("cp1252"), {moodle("Zoë Example", "12"): 95}, "bewertung")
    assert result.data == sheet.replace(";;", ";9,5;").encode("cp1252")


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (EXPORT.replace("Greeting", "Lab"), "", r"--column. Choose from: Lab \(2\), Quiz \(1\)\."),
        (EXPORT.replace("Quiz", "Greeting"), "", "--column"),
        (EXPORT, "Current Score", "no one column 'Current Score'"),
        (EXPORT.replace("10.00", '"1,000"'), "", "no plain number"),
        (ROSTER, "", "neither a Canvas"),
    ],
)
def test_a_gradebook_in_doubt_is_refused(filled, text, column, message):
    with pytest.raises(UsageError, match=message):
        filled(text, {canvas("exampleann", "4021"): 100}, column)


def export(*titles, held=""):
    cells = f",{held}" * len(titles)
    return f'Student,ID,SIS Login ID,Section,{",".join(titles)}\n"Example, Ann",1,a,A{cells}\n'


@pytest.mark.parametrize(
    ("titles", "chosen"),
    [
        (["Lab 10 (78)", "Lab 1 (77)", "Lab 1 Quiz (79)"], "Lab 1 (77)"),
        (["Lab 10 (78)", "LAB_1 (77)"], "LAB_1 (77)"),
        (["Lab 10 (78)", "Lab 1: Loops (77)"], "Lab 1: Loops (77)"),
        (["Lab 11 (78)", "Week 2 Lab 1 (77)"], "Week 2 Lab 1 (77)"),
        (["Loops (77)", "Lab 1 Current Score (Fall)", "Final Points (Term 1)"], "Loops (77)"),
        (["Lab 01 (77)", "Lab 10 (78)"], None),
        (["Lab 10 (78)"], None),
        (["Lab 1.5 (78)", "Lab 1b (79)", "Prelab 1 (80)", "Pre-lab 1 (81)"], None),
        (["Lab 1 Quiz (78)", "Essay (79)"], None),
        (["Lab 1: Draft (78)", "Lab 1: Final (79)"], None),
    ],
)
def test_a_column_is_never_guessed(filled, titles, chosen):
    arguments = export(*titles), {canvas("exampleann", "1"): 90}, "", "Lab 1"
    if chosen:
        assert f"in '{chosen}'" in filled(*arguments).summary
    else:
        with pytest.raises(UsageError, match=r"with --column\. Choose from"):
            filled(*arguments)


def test_a_lone_column_of_another_title_that_holds_grades_is_not_overwritten(filled):
    with pytest.raises(UsageError, match="--column"):
        filled(export("Essay (3)", held="7"), {canvas("exampleann", "1"): 90})


GITHUB = (
    "identifier,github_username,github_id,name\n"
    "Ann Example,annex,11,\nBo Sample,bo-s,12,\n00103,s,13,Code Wizard\n"
)


@pytest.mark.parametrize("prefix", ["", "hw-", "cs-101-lab-1-"])
def test_repositories_are_matched_by_user_name(roster, prefix):
    repositories = [Identity(prefix + login) for login in ("Annex", "bo-s", "s", "jo-annex")]
    students = {each.submission: each for each in listed(roster(GITHUB), *repositories)}
    # A profile's name is never looked for in a program's header.
    assert [students[f"work{n}"].signature for n in range(3)] == ["Ann Example", "Bo Sample", ""]
    assert students["work2"].who.id == "00103"
    assert "Nobody" in students["work3"].flags[0]


def test_brightspaces_hashes_are_no_part_of_an_id(roster):
    text = "OrgDefinedId,Username,Last Name,First Name,End\n#00101,#aexample,Example,Ann,#\n"
    (ann,) = listed(roster(text), Identity("aexample"))
    assert (ann.name, ann.who.id, ann.flags) == ("Ann Example", "00101", ())


@pytest.mark.parametrize("name", ["Bo Sample__boATexample.edu_", "bsample_Bo Sample"])
@pytest.mark.parametrize("text", [WORKSHEET, ROSTER])
def test_what_a_moodle_site_adds_to_a_name_is_passed_over(roster, text, name):
    (bo,) = (each for each in listed(roster(text), moodle(name, "13")) if each.submission)
    assert (bo.name, bo.flags) == ("Bo Sample", ())


def test_a_group_is_found_in_a_translated_worksheet(roster):
    sheet = (
        "ID,Nom complet,Statut,Groupe,Note,Note maximale,Modifié (travail),Modifié (note)\n"
        "Participant 11,Ann Example,ok,Team 1,,10,-,-\nParticipant 12,Bo Sample,ok,Team 2,,10,-,-\n"
    )
    ann, bo = listed(roster(sheet), moodle("Team 2", "11"), moodle("Team 1", "7"))
    assert (ann.submission, bo.submission, ann.flags) == ("work1", "work0", ())
