"""From Evidence to a Chart, with neither torch nor the picture."""
