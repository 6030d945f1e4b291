#!/bin/sh
# Runs a command with a private single-node Slurm on loopback. It needs root, and Debian's
# slurm-wlm and munge. Nothing outside a temporary folder is changed.
set -eu
for program in munged mungekey slurmctld slurmd sbatch; do
    command -v $program >/dev/null || { echo "$program is missing: apt install slurm-wlm munge" >&2; exit 1; }
done
state=$(mktemp -d)
chmod 755 "$state"
mkdir "$state/controller" "$state/node"
daemons=
trap 'kill $daemons; wait; rm -rf "$state"' EXIT

export SLURM_CONF="$state/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MinJobAge=3600
MailProg=/bin/true
GresTypes=gpu
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=4 RealMemory=32000 Gres=gpu:2
PartitionName=main Nodes=node Default=YES State=UP
CONF
# Slurm only counts these, so that requests for a GPU can be granted.
printf 'Name=gpu File=/dev/%s\n' zero full >"$state/gres.conf"

# The executor clears Slurm's variables before it calls srun, which would then miss this cluster.
mkdir "$state/bin"
printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v srun)" >"$state/bin/srun"
chmod +x "$state/bin/srun"
export PATH="$state/bin:$PATH"

mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" >"$state/munge.log" 2>&1 &
daemons="$!"
sleep 1
slurmctld -D >"$state/controller.log" 2>&1 &
daemons="$daemons $!"
slurmd -D -N node >"$state/node.log" 2>&1 &
daemons="$daemons $!"
for _ in $(seq 30); do
    [ "$(sinfo -h -o %T 2>/dev/null)" = idle ] && break
    sleep 1
done
[ "$(sinfo -h -o %T)" = idle ] || { cat "$state"/*.log >&2; exit 1; }
"$@"
