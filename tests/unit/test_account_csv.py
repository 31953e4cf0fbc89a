import pytest

from threadpost.accounts.spreadsheet import read_spreadsheet
from threadpost.core.errors import SetupError

CLEAN = 'address,name,real_email\nbob@a.test,"Bäker, Bob",bob@real.test\ncarol@a.test,,\n'
PEOPLE = [("bob@a.test", "Bäker, Bob", "bob@real.test"), ("carol@a.test", "", None)]


def read(folder, text, encoding="utf-8"):
    (folder / "people.csv").write_bytes(text.encode(encoding))
    return read_spreadsheet(folder / "people.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("real_email", "Email"),
        "Staff, 2027\n\n" + CLEAN.replace("\n", "\n,,\n"),
        "sep=;\nReal e-mail; NAME ;Address\nBOB@real.test;Bäker, Bob; Bob@A.test \n;;carol@a.test",
        '"address"\t"name"\t"real email"\t\nbob@a.test\tBäker, Bob\tbob@real.test\t\ncarol@a.test',
    ],
)
def test_every_way_of_saving_gives_the_same_people(tmp_path, text):
    people = read(tmp_path, text).people.values()
    assert [(one.address, one.name, one.real_email) for one in people] == PEOPLE


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("bob@a.test,Bob\n", "needs a header"),
        ("address,name\n", "line 1: there is nobody"),
        ("address,name,Full name\nbob@a.test,Bob,Bob B\n", "line 1: two columns give the name"),
        ("address,name\nbob@a.test,Baker, Bob\n", "line 2: it has more cells"),
        ('address,name\nbob@a.test,"Bob\ncarol@a.test,Carol\n', "check its quotes"),
        ("address\nbob@a.test\n\nBOB@a.test\n", "line 4: bob@a.test is also on line 2"),
        ("address,name\n,Bob\n", "line 2: address"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, text, complaint):
    with pytest.raises(SetupError, match=complaint):
        read(tmp_path, text)


def test_another_encoding_is_refused_and_an_unused_column_is_named(tmp_path):
    with pytest.raises(SetupError, match="UTF-8"):
        read(tmp_path, CLEAN, "cp1252")
    assert read(tmp_path, "address,Password\nbob@a.test,x\n").unused_columns == ["Password"]
