"""The filter, which tries each submitted task and sorts it as too easy, in range, hard or suspect."""
