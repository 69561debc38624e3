"""A spec made ready for elsewhere: for Gradescope, or for students to check against."""
