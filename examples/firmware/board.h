/* The board prints with `puts`, and tells what a program has used. */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>

/* The bytes of flash that libraries take. */
size_t board_library_size(void);

/* The deepest that the stack has been since reset, in bytes. */
size_t board_stack_used(void);

#endif
