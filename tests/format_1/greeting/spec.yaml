format: 1
title: Greeting
submit: greet.py
languages: python
limits: {cpu: 0.3}
cases:
  greets:
    transcript: |
      Name: <<Ann>>
      Hello, Ann!
rubric:
  points: 100
  codes:
    C: {cost: 100, means: It does not run., for: [syntax, crash, hang, nothing works], absorbs: yes}
    E: {cost: 50, means: It is wrong., for: [wrong output, wrong flow]}
    F: {cost: 30, means: It says too much., review: [extra output]}
    J: {cost: 10, means: It is misworded., for: [wording, omitted output]}
  extras:
    1: {points: 5, means: It is charming.}
