# Graders' decisions. Edit and merge this file freely: `grade review` only adds to its end.
# An entry has `student` and `content`, and any of `confirm`, `waive`, `add`, `award`, `deduct`,
# `days late`, `comment`, `checked` and `by`. Where entries disagree, the later one stands.
format: 1
decisions:
  - student: cy
    content: e0a81c347dec
    comment: See me.
    by: Tia
  - student: cy
    content: e0a81c347dec
    confirm: [F]
    by: Tia
  - student: di
    content: 847914afc8eb
    checked: [zero]
    by: Tia
