"""Code that runs on the student's side of the fence.

It imports only the standard library and itself, and is never told what is expected.
"""
