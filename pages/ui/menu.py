"""The menu: its entries, the pages under each, and the names that old links use."""

import streamlit as st

from pages.ui import address
from semantics.paths import APP

# entry: {address and file name: title}. An entry opens its first page, and its other pages are
# links above the title. Start has no entry: the app's name leads to it. There are no icons, since
# the browser would fetch a page's Material icon from Google, to use as the favicon.
PAGES = {
    "": {"start": "Start"},
    "Your text": {"corpus": "Your text"},
    "Map": {"map": "Map"},
    "Explore words": {
        "neighbors": "Neighbors",
        "analogies": "Analogies",
        "clusters": "Word clusters",
        "context": "Words in context",
        "bias": "Bias",
    },
    "Explore documents": {"documents": "Explore documents"},
    "Groups and time": {"groups": "Groups and time", "change": "Groups and time"},
    "Models and tests": {"models": "Models", "evaluate": "Evaluate", "compare": "Compare models"},
    "Lessons": {
        "ppmi": "Counts and PPMI",
        "cosine": "Cosine",
        "svd": "SVD",
        "word2vec": "word2vec",
        "tokens": "Word pieces",
    },
    "Report": {"report": "Report"},
    "Manual": {"manual": "Manual"},
}
TITLES = {page: title for pages in PAGES.values() for page, title in pages.items()}
# page: {a view's former name: its name now}, so that links on slides keep working.
FORMER_VIEWS = {
    "groups": {"Words": "Uses by group"},
    "change": {"Ranking": "Words that changed", "One word": "Uses over time"},
    "map": {"Groups": "Word lists"},
    "clusters": {"Step by step": "How k-means works", "Senses": "Sense clusters"},
    "context": {"One word": "Compare uses", "Senses": "Senses in context"},
    "documents": {"Map": "Document map", "Clusters": "Themes", "Nearest": "Similar documents"},
    "compare": {"Neighbors": "Side by side", "Maps": "Aligned maps"},
    "evaluate": {"Analogies": "Analogy test", "Prediction": "Label documents"},
}


def navigation() -> st.Page:
    """Draw the menu, and return the page that the address asks for."""
    listed = []
    for entry, pages in PAGES.items():
        for place, (name, title) in enumerate(pages.items()):
            in_menu = bool(entry) and place == 0
            page = st.Page(
                APP / "pages" / f"{name}.py",
                title=entry if in_menu else title,
                url_path=name,
                default=name == "start",
                visibility="visible" if in_menu else "hidden",
            )
            listed.append(page)
    return st.navigation(listed, expanded=True)


def siblings(page: str) -> None:
    """Links to the pages that share this one's entry. The lessons are numbered as steps."""
    entry, pages = next((entry, pages) for entry, pages in PAGES.items() if page in pages)
    # Streamlit marks the menu's link only on the entry's first page.
    link = f'[data-testid="stSidebarNavLink"][href$="/{next(iter(pages))}"]'
    st.html(f"<style>{link}, .st-key-sibling-{page} a {{ --current: 1; }}</style>")
    with st.container(horizontal=True, gap="xxsmall", key="siblings"):
        if len(set(pages.values())) == 1:  # /groups and /change are two ways into one page
            return
        for number, (name, title) in enumerate(pages.items(), 1):
            label = f"{number}\\. {title}" if entry == "Lessons" else title
            place = st.container(key=f"sibling-{name}", width="content")
            place.page_link(f"pages/{name}.py", label=label)


def follow_renamed_view(page: str) -> None:
    asked = (address.get("view") or "").casefold()
    for former, name in FORMER_VIEWS.get(page, {}).items():
        if asked == former.casefold():
            address.note(view=name)
