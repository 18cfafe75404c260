//! Statuses, messages and the version in C.

use super::buffers::enumerator;
use crate::error::{Error, Result, Status};
use core::ffi::c_char;
use core::fmt::{self, Write};

/// The library's version, as "major.minor.patch". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn spx_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A static sentence that explains an `spx_status`. It is never null, even for an unknown code.
#[unsafe(no_mangle)]
pub extern "C" fn spx_status_message(status: i32) -> *const c_char {
    enumerator(status, Status::Option).map_or(c"unknown status", Status::message).as_ptr()
}

/// Writes the message for a status with the amount that came with it, such as the number of
/// pieces. `text` has room for `capacity` bytes; 192 always suffice. The text is cut to fit, and
/// ends in a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_status_describe(
    status: i32,
    amount: usize,
    text: *mut c_char,
    capacity: usize,
) {
    struct Cut<'a>(core::slice::IterMut<'a, u8>);
    impl Write for Cut<'_> {
        fn write_str(&mut self, part: &str) -> fmt::Result {
            part.bytes().zip(&mut self.0).for_each(|(byte, place)| *place = byte);
            Ok(())
        }
    }
    let Ok(text @ [_, ..]) =
        (unsafe { super::buffers::Buffers::new().output(text.cast::<u8>(), capacity) })
    else {
        return;
    };
    let mut cut = Cut(text[..capacity - 1].iter_mut());
    let _ = match enumerator::<Status>(status, Status::Option) {
        Ok(status) => write!(
            cut,
            "{}",
            Error { status, amount: status.has_amount().then_some(amount as u64) }
        ),
        Err(_) => cut.write_str("unknown status"),
    };
    let unused = cut.0.len();
    text[capacity - 1 - unused] = 0;
}

/// The status of a call that returns nothing else.
pub(super) fn status_of(call: impl FnOnce() -> Result<()>) -> Status {
    call().map_or_else(|error| error.status, |()| Status::Ok)
}

/// The status of a call. Its number, or its error's amount, goes to `number` unless that is null.
pub(super) unsafe fn report(number: *mut usize, call: impl FnOnce() -> Result<usize>) -> Status {
    let (status, value) = match call() {
        Ok(value) => (Status::Ok, Some(value)),
        Err(Error { status, amount }) => {
            (status, amount.map(|amount| amount.try_into().unwrap_or(usize::MAX)))
        }
    };
    if let Some(value) = value.filter(|_| !number.is_null()) {
        unsafe { number.write_unaligned(value) };
    }
    status
}

/// As [`report`], for a call whose number is its whole result.
pub(super) unsafe fn report_required(
    number: *mut usize,
    call: impl FnOnce() -> Result<usize>,
) -> Status {
    unsafe {
        report(number, || Status::NullPointer.unless(!number.is_null()).and_then(|()| call()))
    }
}
