# Used unless another workflow profile is named.
rerun-incomplete: true
scheduler: greedy # solving an integer program for each of a thousand small jobs is slower
