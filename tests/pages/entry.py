"""AppTest renders nothing for a file that only defines st.App, so this one calls the shell."""

from app import main

main()
