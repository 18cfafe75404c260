//! Writes the header for `superpix_workspace_size` in `WorkspaceSize.cmake`, whose arguments
//! follow the header's path.

use bytemuck::Contiguous;
use std::error::Error;
use std::ffi::CStr;
use std::fmt::Debug;
use std::mem::MaybeUninit;
use std::{env, fs, ptr};
use superpix::capi::*;
use superpix::{Format, Method, Sample, Status};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn enumerator<T: Contiguous<Int = i32> + Debug>(name: &str) -> Result<i32> {
    let named = |value: T| format!("{value:?}").eq_ignore_ascii_case(name);
    let found =
        (T::MIN_VALUE..=T::MAX_VALUE).find(|&code| T::from_integer(code).is_some_and(named));
    Ok(found.ok_or(format!("unknown name: {name}"))?)
}

fn check(status: Status) -> Result<()> {
    // SAFETY: every status has a static message.
    let message = unsafe { CStr::from_ptr(spx_status_message(status as i32)) };
    if status == Status::Ok { Ok(()) } else { Err(message.to_string_lossy().into()) }
}

fn workspace_size(mut words: impl Iterator<Item = String>) -> Result<usize> {
    let mut options = MaybeUninit::uninit();
    // SAFETY: the call fills the struct when it succeeds.
    let mut options = unsafe {
        check(spx_options_init(options.as_mut_ptr(), size_of::<spx_options>(), 0))?;
        options.assume_init()
    };
    let (mut width, mut height, mut format, mut masked) = (0, 0, -1, false);
    while let Some(keyword) = words.next() {
        let mut value = || words.next().ok_or(format!("{keyword} needs a value"));
        match keyword.as_str() {
            "WIDTH" => width = value()?.parse()?,
            "HEIGHT" => height = value()?.parse()?,
            "FORMAT" => format = enumerator::<Format>(&value()?)?,
            "COUNT" => options.count = value()?.parse()?,
            "METHOD" => options.method = enumerator::<Method>(&value()?)?,
            "COMPACTNESS" => options.compactness = value()?.parse()?,
            "THREADS" => options.threads = value()?.parse()?,
            "MASK" => masked = true,
            _ => return Err(format!("unknown keyword: {keyword}").into()),
        }
    }

    let mut image = MaybeUninit::uninit();
    let size = size_of::<spx_image>();
    let mut bytes = 0;
    // SAFETY: the first call fills the struct when it succeeds, and sizing reads no pixel.
    unsafe {
        check(spx_image_init(image.as_mut_ptr(), size, ptr::null(), width, height, 0, format))?;
        let mut image = image.assume_init();
        if masked {
            image.mask = spx_packed_view(ptr::dangling(), Sample::U8 as i32, width, height, 1);
        }
        check(spx_workspace_size(&image, &options, &mut bytes))?;
    }
    Ok(bytes)
}

fn main() -> Result<()> {
    let mut words = env::args().skip(1);
    let (path, name) = words.next().zip(words.next()).ok_or("give a path and a name")?;
    let header = format!("#define {name} {}\n", workspace_size(words)?);
    // An untouched file causes no rebuild.
    if fs::read_to_string(&path).ok().as_ref() != Some(&header) {
        fs::write(path, header)?;
    }
    Ok(())
}
