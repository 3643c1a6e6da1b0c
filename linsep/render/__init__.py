"""What a report or a proof says, and apart from that, how each format prints it."""
