"""Rules that keep a very small model's steps on course. Only its profile switches them on."""
