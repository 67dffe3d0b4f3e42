"""What the student hands in, the worksheets that lead to it, and their work as one file."""

from pages.ui import controls
from pages.views.report import contents, take_along, worksheets

VIEWS = {"My report": contents.show, "Worksheets": worksheets.show, "All my work": take_along.show}
worksheets.follow_link()
VIEWS[controls.view(*VIEWS)]()
