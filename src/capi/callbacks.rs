//! The caller's threads and progress callback.

use core::ffi::c_void;

/// One task of a parallel loop.
pub type spx_task = unsafe extern "C" fn(context: *mut c_void, index: usize);

/// Calls `task(context, index)` for each index below `count`, in any order and on any threads,
/// and returns when all have finished.
pub type spx_parallel_for = Option<
    unsafe extern "C" fn(user: *mut c_void, count: usize, task: spx_task, context: *mut c_void),
>;

/// Is told the share of the work done, from 0 to 1, and returns 0 to go on or anything else to
/// cancel. It may be called from any worker, but never from two at once.
pub type spx_progress = Option<unsafe extern "C" fn(user: *mut c_void, done: f32) -> i32>;

/// A function of the caller's, if there is one, and the pointer that goes with it.
pub(super) struct Callback<F>(pub F, pub *mut c_void);

// The header lets each callback be called with its pointer from any thread.
unsafe impl<F> Sync for Callback<F> {}

impl Callback<spx_parallel_for> {
    pub fn run_tasks(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        unsafe extern "C" fn run_task(context: *mut c_void, index: usize) {
            unsafe { (*context.cast::<&(dyn Fn(usize) + Sync)>())(index) }
        }
        if let Self(Some(parallel_for), user) = *self {
            unsafe { parallel_for(user, count, run_task, (&raw const task).cast_mut().cast()) };
        }
    }
}

impl Callback<spx_progress> {
    pub fn goes_on(&self, done: f32) -> bool {
        self.0.is_none_or(|progress| unsafe { progress(self.1, done) } == 0)
    }
}
