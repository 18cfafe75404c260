//! A panic is a bug. Without `std` there is nothing to unwind, so it traps.

#[panic_handler]
#[allow(unreachable_code, reason = "a target stops at the first line that it has")]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    // SAFETY: each of these only stops the program.
    unsafe {
        #[cfg(any(unix, windows))]
        libc::abort();
        #[cfg(target_arch = "wasm32")]
        core::arch::wasm32::unreachable();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        core::arch::asm!("ud2", options(noreturn));
        #[cfg(any(target_arch = "arm", target_arch = "aarch64"))]
        core::arch::asm!("udf #0", options(noreturn));
        #[cfg(not(any(
            unix,
            windows,
            target_arch = "wasm32",
            target_arch = "x86",
            target_arch = "x86_64",
            target_arch = "arm",
            target_arch = "aarch64"
        )))]
        core::arch::asm!("unimp", options(noreturn));
    }
}
