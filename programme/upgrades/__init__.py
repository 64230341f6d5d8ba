"""What follows a change of the grader: rechecking accepted tasks, their new findings, and the bulk fix for honesty."""
