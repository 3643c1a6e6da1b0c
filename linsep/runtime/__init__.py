"""What any run needs: limits, interrupts, files and worker processes."""
