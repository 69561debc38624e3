"""From what a student handed in to the `Submission` that is run.

`upload` reads a file, a folder or an archive into memory. `recognise` tells which assignment it is
for, and `choose` which of its files is the program. `dependencies` finds the files that the program
needs, and `submission` lays them out under the names by which they run.
"""
