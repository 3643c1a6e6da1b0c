"""Pictures. They only illustrate, so they may use floating point."""
