"""Reading what a course's platform exports: its download of submissions, and its rosters.

The outcome is `students.class_list`, with one `Student` for each row of the results.
"""
