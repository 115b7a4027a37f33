"""From a section of road to its stresses, rut depth and thickness. Lengths are in mm, and compression is positive."""
