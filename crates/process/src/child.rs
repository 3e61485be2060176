//! One running child: its pipes, its limits and its end.

use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{self, ChildStdin, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{mem, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, retry_on_intr};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, setsid, waitid};

use crate::{Command, Error, Output, interrupt};

/// How long a child gets to remove its lock files between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    start: Instant,
    allowed: Duration,
}

impl Deadline {
    pub(crate) fn after(allowed: Duration) -> Self {
        Self { start: Instant::now(), allowed }
    }

    fn remaining(self) -> Duration {
        self.allowed.saturating_sub(self.start.elapsed())
    }
}

/// Dropping it ends the child's group, unless [`Child::finish`] saw the child exit.
pub(crate) struct Child {
    pub(crate) program: String,
    pub(crate) stdout: Capture,
    stderr: Capture,
    stdin: Option<ChildStdin>,
    output_limit: usize,
    /// Reaches its end when the child exits. The output pipes cannot tell us that, since a
    /// grandchild may hold them open.
    exit: PipeReader,
    exited: bool,
    reaped: bool,
    process: process::Child,
}

impl Child {
    pub(crate) fn start(command: &Command, stdin: Stdio) -> Result<Self, Error> {
        Self::spawn(command, stdin).map_err(|source| {
            let program = command.program.display().to_string();
            match &command.cwd {
                Some(cwd) if !cwd.is_dir() => Error::NoFolder { cwd: cwd.clone() },
                _ if source.kind() == ErrorKind::NotFound => Error::NotFound { program },
                _ => Error::Io { program, source },
            }
        })
    }

    fn spawn(command: &Command, stdin: Stdio) -> io::Result<Self> {
        let mut builder = process::Command::new(&command.program);
        builder.args(&command.args).env_clear().envs(command.environment.iter().cloned());
        builder.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(cwd) = &command.cwd {
            builder.current_dir(cwd);
        }
        // SAFETY: `setsid` is one async-signal-safe system call, and nothing here allocates.
        #[allow(unsafe_code)]
        unsafe {
            builder.pre_exec(|| Ok(setsid().map(drop)?));
        }

        let (exit, exit_writer) = io::pipe()?;
        let mut process = interrupt::spawn_watched(&mut builder)?;
        let pid = Pid::from_child(&process);
        let child = Self {
            program: command.program.display().to_string(),
            stdout: Capture::new(process.stdout.take()),
            stderr: Capture::new(process.stderr.take()),
            stdin: process.stdin.take(),
            output_limit: command.output_limit,
            exit,
            exited: false,
            reaped: false,
            process,
        };
        thread::Builder::new().spawn(move || {
            // NOWAIT leaves a zombie, so the group's id cannot be reused while we may signal it.
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            let _ = retry_on_intr(|| waitid(WaitId::Pid(pid), options));
            drop(exit_writer);
        })?;
        if let Some(stdin) = &child.stdin {
            ioctl_fionbio(stdin, true)?;
        }
        Ok(child)
    }

    /// Waits until some of `input` can be written or some output read, and does so.
    ///
    /// Returns false once the child has exited and its pipes are empty.
    pub(crate) fn transfer(
        &mut self,
        input: &mut &[u8],
        deadline: Deadline,
    ) -> Result<bool, Error> {
        let remaining = deadline.remaining();
        if remaining.is_zero() {
            return Err(Error::TimedOut { program: self.program.clone(), after: deadline.allowed });
        }
        let more = self.move_bytes(input, remaining).map_err(|source| self.io_error(source))?;
        if self.stdout.bytes.len() + self.stderr.bytes.len() > self.output_limit {
            let program = self.program.clone();
            return Err(Error::TooMuchOutput { program, limit: self.output_limit });
        }
        Ok(more)
    }

    fn move_bytes(&mut self, input: &mut &[u8], patience: Duration) -> io::Result<bool> {
        let draining = self.exited;
        let stdin = self.stdin.as_ref().filter(|_| !input.is_empty() && !draining);
        let pipes = [
            readable(self.stdout.pipe.as_ref()),
            readable(self.stderr.pipe.as_ref()),
            readable(Some(&self.exit)),
            stdin.map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
        ];
        let [stdout, stderr, exit, stdin] = match wait_for(pipes, patience) {
            Err(Errno::INTR) => return Ok(true),
            ready => ready?,
        };
        self.exited = exit;
        if stdout {
            self.stdout.read_some()?;
        }
        if stderr {
            self.stderr.read_some()?;
        }
        if stdin && let Some(pipe) = &mut self.stdin {
            match pipe.write(input) {
                Ok(written) => *input = &input[written..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                // The child stopped listening. Its exit or its silence will tell the caller why.
                Err(_) => self.stdin = None,
            }
        }
        Ok(!draining || stdout || stderr)
    }

    /// Collects a child that has exited.
    pub(crate) fn finish(mut self) -> Result<Output, Error> {
        Ok(Output {
            status: self.reap().map_err(|source| self.io_error(source))?,
            stdout: mem::take(&mut self.stdout.bytes),
            stderr: mem::take(&mut self.stderr.bytes),
        })
    }

    fn reap(&mut self) -> io::Result<ExitStatus> {
        self.reaped = true;
        interrupt::forget(Pid::from_child(&self.process));
        self.process.wait()
    }

    fn io_error(&self, source: io::Error) -> Error {
        Error::Io { program: self.program.clone(), source }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.reaped {
            return;
        }
        let group = Pid::from_child(&self.process);
        let _ = kill_process_group(group, Signal::TERM);
        let _ = wait_for([readable(Some(&self.exit))], GRACE);
        let _ = kill_process_group(group, Signal::KILL);
        let _ = self.reap();
    }
}

/// An output pipe, until it closes, and what has come through it.
pub(crate) struct Capture {
    pipe: Option<PipeReader>,
    pub(crate) bytes: Vec<u8>,
}

impl Capture {
    fn new(pipe: Option<impl Into<OwnedFd>>) -> Self {
        Self { pipe: pipe.map(|pipe| pipe.into().into()), bytes: Vec::new() }
    }

    fn read_some(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        let mut buffer = [0; 64 << 10];
        match pipe.read(&mut buffer)? {
            0 => self.pipe = None,
            count => self.bytes.extend_from_slice(&buffer[..count]),
        }
        Ok(())
    }
}

fn readable(pipe: Option<&impl AsFd>) -> Option<PollFd<'_>> {
    pipe.map(|pipe| PollFd::new(pipe, PollFlags::IN))
}

/// Sleeps until one of the pipes is ready or the time is up, and says which are ready.
fn wait_for<const N: usize>(
    pipes: [Option<PollFd<'_>>; N],
    patience: Duration,
) -> Result<[bool; N], Errno> {
    let mut open: Vec<_> = pipes.iter().flatten().cloned().collect();
    poll(&mut open, Timespec::try_from(patience).ok().as_ref())?;
    let mut ready = open.iter().map(|pipe| !pipe.revents().is_empty());
    Ok(pipes.map(|pipe| pipe.is_some() && ready.next() == Some(true)))
}
