"""Every figure of the app. Nothing here knows about Streamlit."""
