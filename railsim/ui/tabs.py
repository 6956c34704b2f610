"""The screens along the top of the window, each imported when it is first opened."""

TABS = {
    "Watch": "railsim.ui.screens.watch:WatchScreen",
}
