"""Notices rows between the header and the data: units, labels and the wording of questions."""

from collections import Counter
from collections.abc import Sequence

from impreg.data.text.numbers import NO_VALUE
from impreg.data.text.rows import TextRow, cells_at, could_be_names
from impreg.errors import ImpregError, shown

SUBHEADER_FIX = "To leave out rows under the header, set the option subheader to their number."
_MOST_SUBHEADER_ROWS = 3


def survey_heading(rows: Sequence[TextRow]) -> range:
    """Find the rows that head an export from Qualtrics or SurveyMonkey. The first has the names."""
    for index in range(1, min(len(rows), _MOST_SUBHEADER_ROWS + 1)):
        cells, above = rows[index].cells, rows[index - 1].cells
        if any(cell.startswith('{"ImportId":') for cell in cells):
            return range(max(index - 2, 0), index + 1)
        if above[0] in ("Respondent ID", "RespondentID") and not cells[0] and could_be_names(cells):
            return range(index - 1, index + 1)
    return range(0)


def check_subheader(body: Sequence[TextRow], missing: Sequence[str]) -> None:
    """Refuse a first row that describes the columns, as units and the wording of questions do."""
    if len(body) < 3:
        return
    first = body[0]
    absent = {*NO_VALUE, *missing}
    words = {place: cell for place, cell in enumerate(first.cells) if cell not in absent}
    if not could_be_names(list(words.values())):
        return
    if any(word in cells_at(body[1:], place) for place, word in words.items()):
        return
    strange_levels = []
    for place, word in words.items():
        column = [cell for cell in cells_at(body[1:], place) if cell not in absent]
        # The next rows may be labels too, so the column is judged by what follows them.
        counts = Counter(column[_MOST_SUBHEADER_ROWS - 1 :])
        if not counts:
            continue
        is_above_values = not any(could_be_names([cell]) for cell in counts)
        is_survey_monkeys = word == "Response" and not first.cells[0]
        if is_above_values or is_survey_monkeys:
            raise _subheader_error(first.line, word)
        # Among levels that repeat, one that comes only once may be chance. Two in a row are not.
        if len(counts) <= len(column) / 2:
            strange_levels.append(word)
    if len(strange_levels) >= 2:
        raise _subheader_error(first.line, strange_levels[0])


def _subheader_error(line: int, word: str) -> ImpregError:
    return ImpregError(
        f"line {line:,} has {shown(word)} and is unlike the rows below, so it looks like units or "
        f"labels, not data. {SUBHEADER_FIX} If it is data, set subheader to 0."
    )
