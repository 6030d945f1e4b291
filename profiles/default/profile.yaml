# Used unless another workflow profile is named.
rerun-incomplete: true
rerun-triggers: [mtime, params] # outputs' names hold the rest, so a new release retrains nothing
scheduler: greedy # solving an integer program for each of a thousand small jobs is slower
