MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4M
}

ENTRY(reset)

SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > FLASH

    /* Kept together to be measured: the library, and all that it could draw from the runtime. */
    .library : {
        library_start = .;
        *lib*.a:*(.text* .rodata*)
        library_end = .;
    } > FLASH
    .text : { *(.text* .rodata*) } > FLASH

    /* Lowest in RAM, so that an overflow does not run into the variables. */
    .stack (NOLOAD) : { stack_bottom = .; . += 64K; stack_top = .; } > RAM
    .data : { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
    data_source = LOADADDR(.data);
    .bss (NOLOAD) : { bss_start = .; *(.bss* COMMON) bss_end = .; } > RAM

    /* Nothing unwinds. */
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab*) }
}
