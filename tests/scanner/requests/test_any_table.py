"""Whatever a table's order and format, a copy has the subject's row and no cell of another."""

import csv
import json
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from scanner import Index, Settings
from tests.files import xlsx_file
from tests.scanner.drives import write
from tests.scanner.requests.packages import extracted

NAME = "Marijke Veldkamp"
OTHERS = ["Marijke Oostra", "Joop Veldkamp", "Tobias Renner", "Zdzich Qwarp", "ada quill", ""]
NOTES = ["gout", "on leave", f"covers for {NAME}", "said: no, never", "wage garnished"]
COLUMNS = ["Name", "Salary", "Note", "Manager", "Desk"]


def delimited(rows, separator):
    text = StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


WRITERS = {
    "csv": lambda rows: delimited(rows, ";"),
    "tsv": lambda rows: delimited(rows, "\t"),
    "xlsx": lambda rows: xlsx_file({"Staff": rows}),
    "json": lambda rows: json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]),
}


@st.composite
def tables(draw):
    """Give a file's ending and content. Each cell of another's row has a mark or a name."""
    names = draw(st.lists(st.sampled_from(OTHERS), min_size=1, max_size=5))
    rows = [
        [name, 77100 + n, f"{draw(st.sampled_from(NOTES))} 77{n}", NAME, f"D-77{n}"]
        for n, name in enumerate(names)
    ]
    rows.insert(draw(st.integers(0, len(rows))), [NAME, 43865, "asthma", "Owen Pryce", "D-12"])
    order, ending = draw(st.permutations(range(len(COLUMNS)))), draw(st.sampled_from([*WRITERS]))
    return ending, WRITERS[ending]([[row[n] for n in order] for row in (COLUMNS, *rows)])


# Each example starts workers, so there are few examples with many tables, and no shrinking.
@settings(max_examples=2, phases=[Phase.generate])
@given(st.lists(tables(), min_size=20, max_size=20))
def test_no_cell_of_another_row_survives(files):
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        write(folder / "drive", {f"{n}.{end}": content for n, (end, content) in enumerate(files)})
        index = Index(Settings(db=folder / "db", key_file=folder / "key", workers=1, ocr=False))
        index.scan(folder / "drive")
        package = index.request(NAME, folder / "out")
        copies = [extracted(each.copy) if each.copy else "" for each in package.files]
    of_others = ["77", "Oostra", "Joop", "Renner", "Qwarp", "quill", "Pryce", *NOTES]
    for copy, file in zip(copies, package.files, strict=True):
        source = files[int(Path(file.path).stem)]
        assert [each for each in of_others if each in copy] == [], source
        assert (copy.count(NAME), "43865" in copy) == (1, True), source
    assert len(copies) == len(files)
