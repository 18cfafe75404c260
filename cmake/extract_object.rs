//! `extract_object ARCHIVE OBJECT` does the job of `ExtractObject.cmake` for MSVC's archives, whose
//! table of names CMake cannot read.
//!
//! After an 8-byte signature, each member has a header of text and then its bytes, padded to an even
//! length. A long name is written `/N`, for offset N in the member named `//`.

use std::error::Error;
use std::{env, fs, str};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SIGNATURE: &[u8] = b"!<arch>\n";
const HEADER_BYTES: usize = 60;

/// The members whose names start with `superpix`.
fn own_members(archive: &[u8]) -> Result<Vec<&[u8]>> {
    let mut rest = archive.strip_prefix(SIGNATURE).ok_or("not an archive")?;
    let (mut long_names, mut members) = (&[][..], Vec::new());
    while let Some((header, body)) = rest.split_at_checked(HEADER_BYTES) {
        let name = str::from_utf8(&header[..16])?.trim_end();
        let length: usize = str::from_utf8(&header[48..58])?.trim_end().parse()?;
        let member = body.get(..length).ok_or("the archive is cut short")?;
        if name == "//" {
            long_names = member;
        }
        let full_name = match name.strip_prefix('/').map(str::parse::<usize>) {
            Some(Ok(offset)) => long_names.get(offset..).ok_or("a member has no name")?,
            _ => name.as_bytes(),
        };
        if full_name.starts_with(b"superpix") {
            members.push(member);
        }
        rest = body.get(length.next_multiple_of(2)..).unwrap_or_default();
    }
    Ok(members)
}

fn main() -> Result<()> {
    let mut paths = env::args_os().skip(1);
    let (archive, object) = paths.next().zip(paths.next()).ok_or("give two paths")?;
    let archive = fs::read(archive)?;
    let [member] = own_members(&archive)?[..] else {
        return Err("expected one superpix object. Is link-time optimisation off?".into());
    };
    // An untouched file causes no relinking.
    if fs::read(&object).ok().as_deref() != Some(member) {
        fs::write(object, member)?;
    }
    Ok(())
}
