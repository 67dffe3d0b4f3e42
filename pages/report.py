"""What the student hands in, and the worksheets that lead to it."""

from pages.ui import controls
from pages.views.report import contents, worksheets

VIEWS = {"My report": contents.show, "Worksheets": worksheets.show}
worksheets.follow_link()
VIEWS[controls.view(*VIEWS)]()
