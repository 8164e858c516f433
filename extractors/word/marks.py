"""Text in which nothing opens a table, and marks only end its cells and rows."""

from extractors.text.flow import Flow


class MarkedFlow(Flow):
    """Holds a paragraph back until its mark tells whether it stands in a table.

    >>> from extractors.blocks import Place
    >>> flow = MarkedFlow()
    >>> flow.write("Jana"); flow.mark_cell(); flow.write("Brno"); flow.mark_cell()
    >>> flow.mark_row(); flow.write("End"); flow.mark_paragraph(in_table=False)
    >>> [block.text for block in flow.blocks(Place())]
    ['Jana\\tBrno\\n', 'End\\n']
    """

    def __init__(self) -> None:
        super().__init__()
        self._in_row = self._in_cell = False

    def mark_paragraph(self, *, in_table: bool, is_heading: bool = False) -> None:
        held, self._paragraph = self._paragraph, []
        if in_table:
            self._open_cell()
        else:
            self.end_table()
            self.mark_row()
        self._paragraph, self.in_heading = held, is_heading
        self.end_paragraph()

    def mark_cell(self) -> None:
        self.mark_paragraph(in_table=True)
        self._in_cell = False

    def mark_row(self) -> None:
        self._in_row = self._in_cell = False

    def _open_cell(self) -> None:
        if not self._open_tables:
            self.start_table()
        if not self._in_row:
            self.start_row()
        if not self._in_cell:
            self.start_cell()
        self._in_row = self._in_cell = True
