"""How a run was driven, a twin who drives like that, and where a driver gets into trouble."""
