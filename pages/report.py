"""A student's report, its worksheets, their work as one file, and a class's hand-ins."""

from pages.ui import controls
from pages.views.report import all_work, contents, hand_ins, worksheets

VIEWS = {
    "My report": contents.show,
    "Worksheets": worksheets.show,
    "All my work": all_work.show,
    "Hand-ins": hand_ins.show,
}
worksheets.follow_link()
VIEWS[controls.view(*VIEWS)]()
