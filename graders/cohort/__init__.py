"""A whole class: from a platform's download, through graders' decisions, to the gradebook."""
