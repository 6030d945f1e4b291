# Name your partition and account with --default-resources; see docs/cluster.md.
executor: slurm
jobs: 100
rerun-incomplete: true
rerun-triggers: [mtime, params]
scheduler: greedy
keep-going: true
retries: 2 # memory and run time double each time, and training resumes from its checkpoint
latency-wait: 60
set-resources:
  train_network:
    gpu: 1
# These take seconds, so several share one allocation.
groups:
  sample_examples: examples
  score: scores
group-components:
  examples: 4
  scores: 4
