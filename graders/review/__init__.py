"""`grade review`: the part of grading that needs a person.

`service.Review` holds all of the logic, and takes no keystrokes. A front end, such as `terminal`,
shows what the service returns and turns a grader's input into a `Decision`.
"""
