/* Start-up, and output through semihosting. */
#include "board.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

extern char library_start[], library_end[], data_source[], data_start[], data_end[];
extern char bss_start[], bss_end[];
extern uint32_t stack_bottom[], stack_top[];

int main(void);
void reset(void);

#define CPACR (*(volatile uint32_t *)0xE000ED88)
#define UNTOUCHED 0x5AFE57ACu

enum { SYS_WRITE0 = 0x04, SYS_EXIT = 0x18, APPLICATION_EXIT = 0x20026, RUN_TIME_ERROR = 0x20023 };

static void semihost(uint32_t operation, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

int puts(const char *line) {
    semihost(SYS_WRITE0, (uintptr_t)line);
    semihost(SYS_WRITE0, (uintptr_t) "\n");
    return 0;
}

size_t board_library_size(void) { return (size_t)(library_end - library_start); }

size_t board_stack_used(void) {
    const uint32_t *word = stack_bottom;
    while (*word == UNTOUCHED) word++;
    return (size_t)(stack_top - word) * sizeof *word;
}

void reset(void) {
    CPACR |= 0xFu << 20; /* Turns the floating-point unit on. */
    __asm__ volatile("dsb; isb");
    memcpy(data_start, data_source, (size_t)(data_end - data_start));
    memset(bss_start, 0, (size_t)(bss_end - bss_start));

    uint32_t *in_use;
    __asm__ volatile("mov %0, sp" : "=r"(in_use));
    for (volatile uint32_t *word = stack_bottom; word < in_use; word++) *word = UNTOUCHED;

    semihost(SYS_EXIT, main() == 0 ? APPLICATION_EXIT : RUN_TIME_ERROR);
}

static void fault(void) {
    puts("fault");
    semihost(SYS_EXIT, RUN_TIME_ERROR);
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
