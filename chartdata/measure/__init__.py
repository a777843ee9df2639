"""From heat maps and pixels to plain things: markers, ticks and text boxes."""
