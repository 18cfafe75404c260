//! A panic is a bug. Without `std` there is nothing to unwind, so it traps.

#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    // SAFETY: each of these only stops the program.
    unsafe {
        core::cfg_select! {
            any(unix, windows) => { libc::abort() }
            any(target_arch = "x86", target_arch = "x86_64") => { core::arch::asm!("ud2", options(noreturn)) }
            any(target_arch = "arm", target_arch = "aarch64") => { core::arch::asm!("udf #0", options(noreturn)) }
            target_arch = "wasm32" => { core::arch::wasm32::unreachable() }
            _ => { core::arch::asm!("unimp", options(noreturn)) }
        }
    }
}
