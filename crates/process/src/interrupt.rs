//! Takes our children with us when a signal ends this process.
//!
//! Ctrl-C does not reach a child in another session. So the first spawn starts a thread that
//! waits for a fatal signal, sends SIGTERM to every live group, and then dies of that signal.
//! A child that ignores SIGTERM survives, and so do all of them if we get SIGKILL.

use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, mem, ptr, thread};

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, c_int};
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

struct Watch {
    started: bool,
    groups: Vec<Pid>,
}

static WATCH: Mutex<Watch> = Mutex::new(Watch { started: false, groups: Vec::new() });

/// Spawns under the lock, so that no child can start unseen while we are dying.
pub(crate) fn spawn_watched(command: &mut Command) -> io::Result<Child> {
    let mut watch = lock();
    if !watch.started {
        start_watching()?;
        watch.started = true;
    }
    let child = command.spawn()?;
    watch.groups.push(Pid::from_child(&child));
    Ok(child)
}

/// Call before reaping: afterwards the id may belong to a stranger.
pub(crate) fn forget(group: Pid) {
    lock().groups.retain(|watched| *watched != group);
}

fn lock() -> MutexGuard<'static, Watch> {
    WATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

fn start_watching() -> io::Result<()> {
    let fatal = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&signal| is_fatal(signal));
    let mut signals = Signals::new(fatal)?;
    thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let watch = lock();
            for &group in &watch.groups {
                let _ = kill_process_group(group, Signal::TERM);
            }
            let _ = emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// False if the signal is ignored, as under `nohup`, or the program handles it itself.
#[allow(unsafe_code)]
fn is_fatal(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and a null new action only reads the current one.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_DFL
    }
}
