"""Whether the evidence backs what the model wrote, and where."""
