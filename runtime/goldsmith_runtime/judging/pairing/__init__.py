"""Working out which new row of a run stands for which of the gold's, where rows look alike and others refer to them."""
