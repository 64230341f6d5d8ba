"""The gold: the recorder, and the edits of its steps and reply."""
