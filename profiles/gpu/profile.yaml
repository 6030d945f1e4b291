# One machine with one or more GPUs. A model is far too small to fill a card, so jobs share them.
# Each job takes the next card in turn; raise the limit with --resources gpu_jobs=N.
rerun-incomplete: true
rerun-triggers: [mtime, params]
scheduler: greedy
resources:
  gpu_jobs: 8 # in all. Each also needs a core
set-resources:
  train_network:
    gpu_jobs: 1
