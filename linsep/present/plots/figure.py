"""A matplotlib figure that a notebook can show."""

from io import BytesIO

from matplotlib.figure import Figure


class NotebookFigure(Figure):
    """IPython shows a plain figure only once pyplot has been loaded."""

    def _repr_png_(self) -> bytes:
        stream = BytesIO()
        self.savefig(stream, format="png")
        return stream.getvalue()
