//! Ctrl-C and the progress callback, during a call that runs without the GIL.
//!
//! Only the calling thread ever enters Python: signals are handled on the main thread alone, and a
//! callback can then rely on its thread's state. The other threads just read whether to stop.

use pyo3::prelude::*;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};
use superpix::Status;

/// How often to look for signals. Each look may wait 5 ms for the GIL, if other threads want it.
pub const SIGNAL_PERIOD: Duration = Duration::from_millis(20);

/// Lets another thread cancel a call.
#[pyclass(frozen)]
pub struct Stop(AtomicBool);

#[pymethods]
impl Stop {
    #[new]
    fn new() -> Self {
        Self(AtomicBool::new(false))
    }

    fn set(&self) {
        self.0.store(true, Relaxed);
    }
}

pub struct Watch {
    pub stop: Option<Py<Stop>>,
    caller: ThreadId,
    progress: Option<Py<PyAny>>,
    start: Instant,
    /// When to look for signals next, in milliseconds from the start.
    next_look: AtomicU64,
    stopped: AtomicBool,
    raised: OnceLock<PyErr>,
}

impl Watch {
    pub fn new(progress: Option<&Bound<'_, PyAny>>) -> Self {
        Self {
            stop: None,
            caller: thread::current().id(),
            progress: progress.map(|progress| progress.clone().unbind()),
            start: Instant::now(),
            next_look: AtomicU64::new(SIGNAL_PERIOD.as_millis() as u64),
            stopped: AtomicBool::new(false),
            raised: OnceLock::new(),
        }
    }

    /// Passes on the share done, and says whether to go on.
    pub fn report(&self, done: f32) -> bool {
        if let Some(progress) = self.progress.as_ref().filter(|_| self.may_enter_python()) {
            self.enter_python(|py| {
                let answer = progress.bind(py).call1((done,))?;
                Ok(answer.is_none() || answer.is_truthy()?)
            });
        }
        self.goes_on()
    }

    /// Handles any signal if it is time to, and says whether to go on.
    pub fn goes_on(&self) -> bool {
        if self.stop.as_ref().is_some_and(|stop| stop.get().0.load(Relaxed)) {
            self.stopped.store(true, Relaxed);
        }
        let now = self.start.elapsed();
        if now.as_millis() as u64 >= self.next_look.load(Relaxed) && self.may_enter_python() {
            self.enter_python(|py| {
                py.check_signals()?;
                let threading = py.import("threading")?;
                let main = threading.call_method0("main_thread")?.getattr("ident")?;
                let is_main = main.eq(threading.call_method0("get_ident")?)?;
                let next = (self.start.elapsed() + SIGNAL_PERIOD).as_millis() as u64;
                self.next_look.store(if is_main { next } else { u64::MAX }, Relaxed);
                Ok(true)
            });
        }
        !self.stopped.load(Relaxed)
    }

    /// Raises what the callback or a signal's handler raised. Otherwise it gives the call's
    /// outcome, which is a cancellation if the callback asked for one.
    pub fn finish<T>(self, outcome: superpix::Result<T>) -> PyResult<superpix::Result<T>> {
        match self.raised.into_inner() {
            Some(raised) => Err(raised),
            None if self.stopped.into_inner() => Ok(Err(Status::Cancelled.into())),
            None => Ok(outcome),
        }
    }

    fn may_enter_python(&self) -> bool {
        !self.stopped.load(Relaxed) && thread::current().id() == self.caller
    }

    fn enter_python(&self, goes_on: impl FnOnce(Python<'_>) -> PyResult<bool>) {
        // A daemon thread may outlive the interpreter.
        let goes_on = Python::try_attach(goes_on).unwrap_or(Ok(false)).unwrap_or_else(|raised| {
            self.raised.get_or_init(|| raised);
            false
        });
        self.stopped.fetch_or(!goes_on, Relaxed);
    }
}
