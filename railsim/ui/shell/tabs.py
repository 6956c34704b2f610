"""The screens along the top of the window, each imported when it is first opened."""

TABS = {
    "Watch": "railsim.ui.screens.watch:WatchScreen",
    "Drive": "railsim.ui.screens.drive.menu:DriveMenu",
    "Evolve": "railsim.ui.screens.evolution:EvolutionScreen",
    "Library": "railsim.ui.screens.library:LibraryScreen",
    "Inspect": "railsim.ui.screens.inspect:InspectScreen",
    "Trials": "railsim.ui.screens.trial:TrialsScreen",
}
