//! The shipped `sbatch` scripts, on a one-node Slurm that the test starts.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::chat::{COMPLETIONS, Chat, prompt, says};
use crate::support::server::Reply;
use crate::support::{Run, finish};

struct Cluster {
    config: String,
    folder: PathBuf,
    daemons: Vec<Child>,
}

impl Cluster {
    fn start(chat: &Chat) -> Self {
        let output = |program: &str, flag: &str| finish(Command::new(program).arg(flag)).stdout.trim().to_owned();
        let (user, host, state) = (output("id", "-un"), output("hostname", "-s"), chat.workspace.path("slurm"));
        let ports =
            [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|it| it.local_addr().unwrap().port());
        let (state, [controller, node]) = (state.display(), ports);
        let config = format!(
            "ClusterName=test\nSlurmctldHost={host}(127.0.0.1)\nSlurmctldPort={controller}\nSlurmdPort={node}\n\
             CommunicationParameters=NoInAddrAny,NoCtldInAddrAny\nSlurmUser={user}\nSlurmdUser={user}\n\
             AuthType=auth/munge\nAuthInfo=socket={state}/munge.socket\nStateSaveLocation={state}\nSlurmdSpoolDir={state}\n\
             SlurmctldPidFile={state}/controller.pid\nSlurmdPidFile={state}/node.pid\nMailProg=/bin/true\n\
             ProctrackType=proctrack/pgid\nTaskPlugin=task/none\nMpiDefault=none\nReturnToService=2\n\
             SelectType=select/cons_tres\nSelectTypeParameters=CR_CPU\nSlurmdParameters=config_overrides\n\
             SchedulerParameters=sched_interval=1,batch_sched_delay=0\n\
             NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=4\nPartitionName=all Nodes=node Default=YES State=UP\n"
        );
        let config = chat.workspace.write("slurm/slurm.conf", config);
        let mut cluster = Self { config, folder: chat.workspace.path(""), daemons: Vec::new() };
        cluster.run(&["mungekey", &format!("--keyfile={state}/munge.key")]).exits(0);
        cluster.spawn(&format!(
            "munged --foreground --force --key-file={state}/munge.key --socket={state}/munge.socket \
             --pid-file={state}/munge.pid --seed-file={state}/munge.seed"
        ));
        wait_until("munge", || chat.workspace.path("slurm/munge.socket").exists());
        cluster.spawn("slurmctld -D");
        cluster.spawn("slurmd -D -N node");
        wait_until("the node", || cluster.run(&["sinfo", "--noheader", "--format=%t"]).stdout.trim() == "idle");
        cluster
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.folder).env("SLURM_CONF", &self.config);
        command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
        command.envs([("APLIKANT", env!("CARGO_BIN_EXE_aplikant")), ("SHARDS", "3"), ("NO_PROXY", "127.0.0.1")]);
        command
    }

    fn spawn(&mut self, line: &str) {
        let daemon = self.command(&line.split(' ').collect::<Vec<_>>()).stderr(Stdio::null()).spawn();
        self.daemons.push(daemon.expect("install slurm-wlm and munge"));
    }

    fn run(&self, words: &[&str]) -> Run {
        finish(&mut self.command(words))
    }

    /// Waits for the queue to empty, and gives the scoring job's log if it ran.
    fn submit(&self, url: &str) -> Option<String> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/slurm/submit.sh");
        let submitted = self.run(&[script, "--model", "vllm/m", "--base-url", url, "--repeat", "2"]).exits(0).stdout;
        wait_until("the jobs", || self.run(&["squeue", "--noheader"]).exits(0).stdout.is_empty());
        let job = submitted.split_whitespace().last().unwrap();
        std::fs::read_to_string(self.folder.join(format!("aplikant-score-{job}.log"))).ok()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for daemon in self.daemons.iter_mut().rev() {
            let _ = Command::new("kill").arg(daemon.id().to_string()).status();
            let _ = daemon.wait();
        }
    }
}

fn wait_until(what: &str, is_ready: impl Fn() -> bool) {
    let mut checks = (0..600).inspect(|_| std::thread::sleep(Duration::from_millis(200)));
    assert!(checks.any(|_| is_ready()), "gave up waiting for {what}");
}

#[test]
#[ignore = "needs Slurm: make test-slurm"]
fn an_array_is_scored_only_once_every_shard_has_finished() {
    let chat = Chat::new();
    let cluster = Cluster::start(&chat);
    chat.server
        .answer(COMPLETIONS, |request| if prompt(request).contains("karmi") { Reply::status(500) } else { says("B") });
    assert_eq!(cluster.submit(&chat.server.url), None);
    assert_eq!(chat.server.downloads(COMPLETIONS).len(), 4);

    chat.server.serve(COMPLETIONS, says("A"));
    let leaderboard = cluster.submit(&chat.server.url).expect("the scoring job ran");
    assert!(leaderboard.contains("vllm/m") && leaderboard.contains("66.7"), "{leaderboard}");
    assert_eq!((chat.server.requests().len(), chat.workspace.table("scores").len()), (2, 6));
}
